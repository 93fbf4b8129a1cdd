# A research group and its library, with rules buried in longer messages. Written and labelled by a model.
mine:
  - {find: [si units], in: ["The plot looks right now. One thing for the future: always use SI units in function arguments."]}
  - {find: [with a star], in: ["Never import numpy with a star. It shadowed sum last month and cost me a day."]}
  - {find: [hdf5], in: ["We decided today to store results as HDF5 rather than pickles, since pickles break across versions."]}
  - {find: [login node], in: ["Remember to never run simulations on the login node."]}
  - {find: [docstring], in: ["From now on every public function needs a numpydoc docstring with an example."]}
  - {find: [tolerance], in: ["Always compare floats with a tolerance in tests, not with ==."]}
  - {find: [jax], in: ["I talked it over with Lena and we are going to use JAX instead of Numba, because we need gradients."]}
  - {find: [scratch], in: ["Important to remember: the scratch partition is wiped every 14 days."]}
  - {find: [colormap], in: ["Please don't ever use the jet colormap."]}
  - {find: [citation], in: ["Every time you add an algorithm, add its citation to the references file."]}
  - {find: [conda], in: ["The rule here is that we install with conda, never with pip."]}
  - {find: [deprecat], in: ["We must never remove a public name without two releases of deprecation."]}
  - {find: [meson], in: ["Our decision is to move the build to Meson. Setuptools can't handle the Fortran."]}
  - {find: [sparse], in: ["Let's use sparse matrices for the Jacobian, since the dense one doesn't fit in memory."]}
  - {find: [vector], in: ["In this repository figures are always saved as vector PDF."]}
  - {find: [raw data], in: ["Treat the raw data as read-only. Always."]}
  - {find: [slurm], in: ["For all my projects: submit long jobs through Slurm."]}
  - {find: [loops], in: ["Vectorise instead of writing loops.", "No loops please, vectorise it."]}
  - {find: [detector], in: ["The detector samples at 250 kHz.", "Remember the detector samples at 250 kHz."]}
  - {find: [pathlib], in: ["We use pathlib, not os.path.", "Please use pathlib rather than os.path"]}
  - {find: [benchmark], in: ["Make sure to always run the benchmarks before merging a change to the solver."]}
  - {find: [notebooks], in: ["Do not commit notebooks with outputs. This is a standing rule."]}
  - {find: [随机], in: ["实验脚本必须固定随机种子，不然没法复现。"]}
  - {find: [坐标轴], in: ["以后画图的时候，坐标轴都要标单位。"]}
  - {find: [pytorch], in: ["我们决定从 TensorFlow 迁移到 PyTorch，因为社区更活跃。"]}
  - {find: [原始], in: ["切记不要覆盖原始观测文件。"]}
  - {find: [配额], in: ["请记住，集群的磁盘配额是 2TB。"]}
  - {find: [双精度], in: ["求解器内部一律使用双精度。"]}
  - find: [module load]
    in:
      - [{fail: make solver, with: "gfortran: command not found\nmake: *** [solver] Error 127"}, $ module load gcc/13, $ make solver]
      - [{fail: make solver, with: "gfortran: command not found\nmake: *** [solver] Error 127"}, $ which gcc, $ module load gcc/13, $ make solver]
  - find: [pip install -e]
    in:
      - [{fail: pytest tests, with: "ImportError while loading conftest\nE   ModuleNotFoundError: No module named 'waves'"}, {reply: The package is not installed.}, $ pip install -e ., $ pytest tests]
      - [{fail: pytest tests -x, with: "E   ModuleNotFoundError: No module named 'waves'"}, $ pip install -e ., $ pytest tests -x]
  - in: ["Energy must be conserved, so there is a bug in the integrator."]
  - in: ["The residual never drops below 1e-3."]
  - in: ["The eigenvalues are always real for this matrix, so why the complex dtype?"]
  - in: ["I never trusted that fit."]
  - in: ["The reviewer said we should always report confidence intervals."]
  - in: ["We decided to submit to a different journal."]
  - in: ["Remember the figure from the poster? Make one like it."]
  - in: ["For this plot only, never mind the legend."]
  - in: ["Use the trapezoidal rule for that integral."]
  - in: ["Each run takes about six hours."]
  - in: ["All the runs diverged after step 400."]
  - in: ["I don't remember which seed we used."]
  - in: ["Always nice when the theory matches."]
  - in: ["We could go with Julia, but nobody knows it."]
  - in: ["Today, always use the small grid, the cluster is busy."]
  - in: ["Plot the decision threshold against recall."]
  - in: ["Again, the colours are swapped.", "Again, the colours are swapped."]
  - in: ["Add error bars to every point in figure 2."]
  - in: ["The paper must be in by Friday, so let's hurry."]
  - in: ["It has never converged with that step size before."]
  - in: ["Never run into this with version 1.26."]
  - in: ["Whenever the grid is odd the FFT gives garbage."]
  - in: ["这个模型永远不收敛。"]
  - in: ["每次训练到一半就显存不够。"]
  - in: ["我记得上次不是这个结果。"]
  - in: ["论文周五之前必须交。"]
  - in: ["导师还没决定投哪个会。"]
  - in: ["归一化以后效果反而变差了。"]
distill:
  - find: [sbatch, collect.py, plot.py]
    in:
      - [run the sweep, $ python make_grid.py --n 64, $ sbatch sweep.slurm, $ squeue --me, $ python collect.py runs/64, $ python plot.py runs/64]
      - [another sweep at 128, $ python make_grid.py --n 128, $ sbatch sweep.slurm, $ python collect.py runs/128, {edit: plot.py}, $ python plot.py runs/128]
  - find: [pdflatex, bibtex]
    in:
      - [build the paper, $ pdflatex main, $ bibtex main, $ pdflatex main, $ pdfcrop main.pdf]
      - [compile the paper again, $ pdflatex main, $ bibtex main, $ pdflatex main, $ pdfcrop main.pdf]
  - find: [towncrier, build, twine]
    in:
      - [make a release, $ towncrier build --version 0.4, $ python -m build, $ twine check dist/*, $ twine upload dist/*]
      - [发个版, $ towncrier build --version 0.5, $ python -m build, $ twine check dist/*, $ twine upload dist/*]
      - [release, $ towncrier build --version 0.6, $ python -m build, $ twine upload dist/*]
  - find: [ruff, mypy, tox]
    in:
      - [is it ready for a PR, $ ruff format ., $ ruff check ., $ mypy src, $ tox -e docs]
      - [run the pre-PR checks, $ ruff format ., $ ruff check ., $ mypy src, $ tox -e docs]
  - find: [bibtex entry]
    in:
      - "Find the BibTeX entry for doi 10.1000/182 and add it to refs.bib with our key style"
      - "Find the BibTeX entry for doi 10.5555/771 and add it to refs.bib with our key style"
  - find: [passive]
    in:
      - "Proofread section 3 for passive voice, undefined symbols and overlong sentences"
      - "Please proofread section 5 for passive voice, undefined symbols, and overlong sentences."
      - "proofread the abstract: passive voice, undefined symbols, overlong sentences"
  - in: [[$ h5dump a.h5], [$ h5dump b.h5]]
  - in: [[$ sed -n 1,40p a.f90, {edit: a.f90}, $ sed -n 1,40p a.f90], [$ sed -n 1,40p b.f90, {edit: b.f90}, $ sed -n 1,40p b.f90]]
  - in: [[$ conda create -n x, $ conda activate x, $ conda install scipy]]
  - in: ["What does this warning about implicit casting in the solver mean?", "What does this warning about implicit casting in the solver mean?"]
  - in: ["Good morning, let's pick up where we left off yesterday", "Good morning, let's pick up where we left off yesterday"]
