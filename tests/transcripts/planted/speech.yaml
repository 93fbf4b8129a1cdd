# Training speech models: a researcher who thinks aloud, and a student who writes Chinese.
memory: |
  ## Rules
  - Log every run to wandb.
  ## Discovered durable knowledge
  - Audio is resampled to 16 kHz on load.
mine:
- {find: [test split], in: ["hmm, that number is suspiciously good. oh, you tuned on test. ok so please never look at the test split when choosing hyperparameters, only dev"]}
- {find: [seeds], in: ["in the future, report the mean over three seeds rather than a single run"]}
- {find: [login node], in: ["the admins emailed me again... do not run training on the login node, ever, always go through sbatch"]}
- {find: [checkpoints], in: ["you should never delete checkpoints without asking me"]}
- {find: [shape], in: ["I'd like every tensor argument to have its shape in the docstring from here on"]}
- {find: [notebook], in: ["general rule: nothing in notebooks gets imported by the training code"]}
- {find: [colour], in: ["whenever you make a plot, use the colour-blind palette"]}
- {find: [config], in: ["hyperparameters always go in the hydra config, never on the command line"]}
- {find: [conformer], in: ["right, I've looked at the curves and we're going with the conformer encoder, the plain transformer plateaus too early"]}
- {find: [bf16], in: ["we'll train in bf16 instead of fp16 from now on because the loss scaler keeps overflowing"]}
- {find: [sentencepiece], in: ["we decided on characters for the tokenizer", "actually we've decided on sentencepiece for the tokenizer instead of characters, the sequences were too long"]}
- {find: [deadline, "2027-"], in: ["keep in mind the paper deadline is next Thursday"]}
- {find: [scratch], in: ["the scratch disk is purged every 30 days", "careful, scratch gets purged every 30 days"]}
- {find: [einops], in: ["could you use einops instead of all those permutes", "use einops instead of permute and view please"]}
- {find: [commit], in: ["每次跑实验都要把 commit 号记到日志里"]}
- {find: [原始], in: ["原始音频绝对不能覆盖，处理结果另存一个目录"]}
- {find: [CTC], in: ["跟导师商量过了，解码就用 CTC，不上 transducer"]}
- find: [NCCL]
  in:
  - [{fail: "torchrun --nproc 4 train.py", with: "Traceback (most recent call last):\n  File \"train.py\", line 88\nRuntimeError: NCCL error: unhandled system error"}, "$ export NCCL_P2P_DISABLE=1", "$ torchrun --nproc 4 train.py"]
  - [{fail: "torchrun --nproc 2 train.py", with: "RuntimeError: NCCL error: unhandled system error"}, "$ export NCCL_P2P_DISABLE=1 && torchrun --nproc 2 train.py"]
- find: [libsndfile]
  in:
  - [{fail: "python prep.py", with: "OSError: cannot load library 'libsndfile.so'"}, "$ module load libsndfile", "$ python prep.py"]
  - [{fail: "python eval.py dev", with: "OSError: cannot load library 'libsndfile.so'"}, "$ module avail", "$ module load libsndfile", "$ python eval.py dev"]
- in: ["always log each run to wandb", "remember audio is resampled to 16 kHz on load"]
- in: ["the loss never goes below 2", "reviewers always want more ablations", "I never trust the first epoch", "the whisper authors chose 30 second windows", "it must be the learning rate", "every run diverges after step 4000"]
- in: ["I keep wondering if we should always normalise per speaker", "what if we went with a bigger vocabulary", "my advisor would like us to decide by april", "let's try dropout 0.2 and see"]
- in: ["for this run only, turn off augmentation", "don't kill job 8812, it's nearly finished", "use the small model to debug this", "plot all the runs on one chart", "write the intro so that it never mentions the baseline by name"]
- in: ["reviewer 2 writes: the authors must always report confidence intervals. ugh", "from the paper: \"We never fine-tune the encoder.\" can you check that in their code"]
- in: ["is it done yet", "is it done yet", "the queue is really long today", "the queue is really long today", "resubmit the job", "resubmit the job"]
- in: ["这个 loss 一直降不下去", "师兄说以前都是用 Kaldi", "显存永远不够用", "今晚必须把图画完"]
- in: [[{reply: "I'll always use gradient clipping from now on."}], [{output: "# Always cite us. Never redistribute the data."}]]
- {by: forked, in: ["the dev set has 2703 utterances"]}
distill:
- find: [average_ckpt, sclite]
  in:
  - ["evaluate run 41", "$ python average_ckpt.py exp/41 --last 5", "$ python decode.py exp/41/avg.pt --split dev", "$ sclite -r ref.trn -h exp/41/hyp.trn -o sum"]
  - ["what's the wer on 47", "$ ls exp/47", "$ python average_ckpt.py exp/47 --last 5", "$ nvidia-smi", "$ python decode.py exp/47/avg.pt --split dev", "$ sclite -r ref.trn -h exp/47/hyp.trn -o sum"]
- find: [ffmpeg, manifest]
  in:
  - ["加一下新的语料", "$ tar xzf aishell.tgz -C raw", "$ bash scripts/ffmpeg_all.sh raw/aishell", "$ python make_manifest.py raw/aishell", "$ dvc add data/aishell"]
  - ["add tedlium", "$ tar xzf tedlium.tgz -C raw", "$ du -sh raw", "$ bash scripts/ffmpeg_all.sh raw/tedlium", "$ python make_manifest.py raw/tedlium", "$ dvc add data/tedlium"]
- find: [latexmk]
  in:
  - ["refresh the paper", "$ python tables.py > paper/results.tex", "$ python figures.py", "$ cd paper && latexmk -pdf main.tex"]
  - ["new numbers are in", "$ python tables.py > paper/results.tex", "$ python figures.py", {edit: paper/main.tex}, "$ cd paper && latexmk -pdf main.tex"]
- find: [onnx]
  in:
  - ["export it", "$ python export.py exp/41 --format onnx", "$ python -m onnxsim m.onnx s.onnx", "$ python check_parity.py exp/41 s.onnx"]
  - ["demo needs 47", "$ python export.py exp/47 --format onnx", {fail: "python -m onnxsim m.onnx s.onnx", with: "No module named onnxsim"}, "$ pip install onnxsim", "$ python -m onnxsim m.onnx s.onnx", "$ python check_parity.py exp/47 s.onnx"]
- find: [worst]
  in: ["pull out the twenty worst utterances and tell me what kinds of errors they have", "can you pull the twenty worst utterances again and tell me what kinds of errors there are"]
- find: [arxiv]
  in: ["summarise arxiv 2401.01234: method, datasets, main numbers, and whether we should cite it", "summarise arxiv 2406.05555: method, datasets, main numbers, and whether we should cite it"]
- find: [组会]
  in: ["把这周的实验结果做成组会用的表格，标出最好的", "这周的实验结果帮我做成表格，组会用，最好的标出来"]
- in: [["how's it going", "$ squeue -u me", "$ tail -n 30 slurm-1.out", "$ nvidia-smi"], ["status?", "$ squeue -u me", "$ tail -n 30 slurm-2.out", "$ nvidia-smi"]]
- in: ["interesting, I wasn't expecting that at all, let me think about it", "interesting, wasn't expecting that at all, let me think about it"]
- in: ["RuntimeError: CUDA out of memory. Tried to allocate 2.00 GiB", "RuntimeError: CUDA out of memory. Tried to allocate 1.50 GiB"]
- in: ["loss went to nan again around step 4000", "loss went to nan again around step 6000"]
- in: [["sweep", "$ wandb sweep s.yaml", "$ sbatch agent.sh", "$ python collect.py"]]
- {by: subagent, in: ["Find every config that sets the learning rate and report the values", "Find every config that sets the learning rate and report the values"]}
