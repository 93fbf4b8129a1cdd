# Survey statistics in R with a small Node dashboard: an analyst, and a colleague who writes Chinese.
memory: |
  ## Rules
  - Never commit raw survey files.
  ## Architecture decisions
  - Reports are written in R Markdown.
mine:
- {find: [weights], in: ["Those percentages are off. Always apply the survey weights before you summarise anything."]}
- {find: [cells], in: ["We must never publish cells with fewer than five respondents."]}
- {find: [setwd], in: ["Don't ever use setwd() in a script."]}
- {find: [renv], in: ["Every time you install a package, run renv::snapshot() afterwards."]}
- {find: [decimal], in: ["From now on, round percentages to one decimal."]}
- {find: [pipe], in: ["I prefer the native pipe in all our code."]}
- {find: [Quarto], in: ["We decided to write reports in Quarto instead of R Markdown, because it handles Word output better."]}
- {find: [targets], in: ["We're going with targets for the pipeline, the Makefile had become unreadable."]}
- {find: [imputation], in: ["Decision: missing income is handled by multiple imputation."]}
- {find: [refused], in: ["Remember that 99 means refused in the codebook."]}
- {find: [postcode], in: ["The postcode lookup is refreshed every quarter.", "Yes, the postcode lookup gets refreshed every quarter."]}
- {find: [问卷], in: ["问卷编号以后统一用六位数字"]}
- {find: [图表], in: ["所有图表都必须标样本量"]}
- {find: [抽样], in: ["我们最终决定用分层抽样，因为各省差异太大"]}
- find: [xcolor]
  in:
  - [{fail: "quarto render a.qmd", with: "ERROR: LaTeX Error: File `xcolor.sty' not found."}, "$ tlmgr install xcolor", "$ quarto render a.qmd"]
  - [{fail: "quarto render b.qmd", with: "ERROR: LaTeX Error: File `xcolor.sty' not found."}, "$ tlmgr install xcolor", "$ quarto render b.qmd"]
- in: ["Never commit the raw survey files.", "I've never had a response rate this low.", "Older respondents always skip that question.", "The ministry decided to delay the release.", "Is it always this slow?", "We may switch to Python one day."]
- in: ["Just for this chart, drop the outliers.", "Don't rerun the model, it takes an hour.", "The totals must be wrong, they add to 104.", "The question reads \"I always feel safe at night\".", "Recode every don't-know as missing in this table."]
- in: ["Render it again.", "Render it again.", "The legend is cut off.", "The legend is cut off.", "这个变量我从来没用过", "回收率总是上不去", "这版先不加权"]
distill:
- find: [fetch_wave, tar_make]
  in:
  - ["Wave 7 is in.", "$ Rscript scripts/fetch_wave.R 7", "$ Rscript scripts/validate.R data/w7.sav", "$ Rscript -e 'targets::tar_make()'", "$ quarto render report.qmd -P wave:7"]
  - ["第八轮数据到了", "$ Rscript scripts/fetch_wave.R 8", "$ ls data", "$ Rscript scripts/validate.R data/w8.sav", "$ Rscript -e 'targets::tar_make()'", "$ quarto render report.qmd -P wave:8"]
- find: [document, R CMD]
  in:
  - ["Check the package.", "$ Rscript -e 'devtools::document()'", "$ R CMD build .", "$ R CMD check svy_1.2.tar.gz"]
  - ["Is the package still clean?", "$ Rscript -e 'devtools::document()'", "$ R CMD build .", "$ R CMD check svy_1.3.tar.gz"]
- find: [vercel]
  in:
  - ["Update the dashboard.", "$ node tools/export-json.js w7", "$ npm run build", "$ vercel deploy --prod"]
  - ["Dashboard too, please.", "$ node tools/export-json.js w8", "$ npm test", "$ npm run build", "$ vercel deploy --prod"]
- find: [gpg, sftp]
  in:
  - ["Send the extract to Leeds.", "$ python anonymise.py w7.csv -o leeds.csv", "$ gpg -e -r leeds leeds.csv", "$ sftp -b put.txt leeds.example.test"]
  - ["York wants it as well.", "$ python anonymise.py w8.csv -o york.csv", "$ wc -l york.csv", "$ gpg -e -r york york.csv", "$ sftp -b put.txt york.example.test"]
- find: [npm version, npm publish]
  in:
  - ["Release the chart library.", "$ npm test", "$ npm version minor", "$ npm publish", "$ git push --follow-tags"]
  - ["Patch release.", "$ npm test", "$ npm version patch", "$ npm publish", "$ git push --follow-tags"]
- find: [confidence intervals]
  in: ["Cross-tabulate trust by region with weighted percentages and confidence intervals.", "Cross-tabulate income by region with weighted percentages and confidence intervals."]
- find: [methods]
  in: ["Could you proofread the methods section and check the numbers against the tables?", "Proofread the methods section, and check its numbers against the tables please."]
- find: [codebook]
  in: ["Regenerate the codebook and highlight variables that changed since the previous wave", "regenerate the codebook, highlighting variables changed since the previous wave"]
- find: [开放题]
  in: ["把开放题的回答归类，每类挑三条原话", "帮我给开放题的回答归个类，每类挑三条原话"]
- in: [["$ head -3 data/w7.csv", "$ ls R", "$ grep -n weight R/a.R", {edit: R/a.R}], ["$ head -3 data/w8.csv", "$ ls R", "$ grep -n strata R/b.R", {edit: R/b.R}]]
- in: ["Perfect, that matches what the client sent over last week.", "Perfect, matches what the client sent over last week."]
- in: ["Wait a second, my laptop is installing updates again.", "Wait a second, laptop is installing updates again."]
- in: ["Error in svydesign: missing values in weights variable", "Error in svydesign: missing values in weights variable"]
- in: ["Always apply the survey weights before you summarise anything.", "Always apply the survey weights before you summarise anything."]
- in: ["Make the bars in figure two darker", "Make the font in table five smaller"]
- in: ["好像还是有点问题，结果跟昨天对不上", "好像还是有点问题，结果跟昨天对不上"]
- in: [["Archive it.", "$ tar czf a.tgz out", "$ sha256sum a.tgz", "$ zenodo-upload a.tgz", "$ git tag archived"]]
- {by: forked, in: [["Geocode them.", "$ Rscript geo.R", "$ Rscript join.R", "$ Rscript map.R"]]}
