# Stock keeping in .NET: a brisk team lead and a colleague who writes Chinese.
memory: |
  ## Rules
  - Never commit connection strings.
  ## Architecture decisions
  - We use Hangfire for scheduled jobs.
mine:
- {find: [async void], in: ["Never use async void, except in event handlers."]}
- {find: [CancellationToken], in: ["Good. From now on every public async method takes a CancellationToken."]}
- {find: [stock level], in: ["This is important: stock levels must only be changed through the StockLedger class."]}
- {find: [regions], in: ["Don't use #regions in this codebase, they hide the mess."]}
- {find: [work item], in: ["Always put the work item number in the commit message. Now fix the picking list."]}
- {find: [nullable], in: ["Remember to keep nullable reference types enabled in all new projects."]}
- {find: [night shift], in: ["We never deploy during the night shift, the scanners can't reconnect."]}
- {find: [plan], in: ["I want you to show me a plan first whenever a change touches more than one service."]}
- {find: [Dapper], in: ["We decided to use Dapper for the reporting queries because EF generates terrible SQL for them."]}
- {find: [Quartz], in: ["We're replacing Hangfire with Quartz for scheduled jobs. The dashboard licence isn't worth it."]}
- {find: [SignalR], in: ["Decision from this morning's call: live updates go over SignalR."]}
- {find: [GS1], in: ["OK let's settle on GS1-128 for the pallet labels."]}
- {find: [ERP], in: ["The ERP sync runs every fifteen minutes.", "It'll show up soon, the ERP sync only runs every fifteen minutes."]}
- {find: [FluentAssertions], in: ["Use FluentAssertions in the tests.", "Assert.Equal again. We use FluentAssertions in tests."]}
- {find: [Leipzig], in: ["For future reference, the Leipzig site counts in cases, not units."]}
- {find: [批次], in: ["出库一定要按批次先进先出，这条以后别再问我了"]}
- {find: [存储过程], in: ["我们不写存储过程，逻辑都放应用层，记住了"]}
- {find: [盘点], in: ["盘点功能决定做成离线优先，因为仓库里信号太差"]}
- {find: [单号], in: ["今后所有单号都由发号器生成，不要自己拼"]}
- find: [certificate]
  in:
  - [{fail: "dotnet run --project Api", with: "Unhandled exception. System.InvalidOperationException: Unable to configure HTTPS endpoint. No server certificate was specified"}, "$ dotnet dev-certs https", "$ dotnet run --project Api"]
  - [{fail: "dotnet run --project Portal", with: "Unhandled exception. System.InvalidOperationException: Unable to configure HTTPS endpoint. No server certificate was specified\n   at Kestrel.Bind()"}, "$ dotnet dev-certs https", "$ dotnet run --project Portal"]
- find: [NETSDK1004]
  in:
  - [{fail: "dotnet build --no-restore", with: "error NETSDK1004: Assets file '/work/app/Api/obj/project.assets.json' not found."}, "$ dotnet restore", "$ dotnet build --no-restore"]
  - [{fail: "dotnet test --no-restore", with: "error NETSDK1004: Assets file '/work/app/Tests/obj/project.assets.json' not found."}, "$ dotnet restore", "$ dotnet test --no-restore"]
- in: ["And never commit connection strings."]
- in: ["I've never seen it return a negative quantity before.", "The pickers always scan the wrong barcode.", "That label printer never works on Mondays.", "Microsoft decided to rename it again.", "We always seem to hit this at month end."]
- in: ["Should we always validate on the client as well?", "I'm torn between Blazor and React.", "If we go with Azure, we'd need a new contract.", "Finance hasn't decided on the rounding."]
- in: ["Add a check so that quantity can never go below zero.", "Don't run the import now, the file is incomplete.", "Just for this test, hardcode the site id.", "The report must be ready by four.", "Rename every Bin to Location in that file."]
- in: ["Supplier wrote back: you must always send the ASN before the truck leaves. Can we do that?", "The tooltip should read 'Never leave a pallet unscanned'."]
- in: ["The grid loads slowly.", "The grid loads slowly.", "Build it and run the tests.", "Build it and run the tests.", "The totals look right to me.", "The totals look right to me."]
- in: ["库存数从来就没对上过", "扫码枪总是掉线", "这个字段先不加索引", "仓库那边决定周末盘点", "帮我把所有接口的超时都查一遍"]
- {by: subagent, in: ["Never edit files. Always list what you read."]}
- {by: stranger, in: ["We decided to use Unity for the game."]}
distill:
- find: [migrations add, database update]
  in:
  - ["Add a weight column.", {edit: Domain/Item.cs}, "$ dotnet ef migrations add AddWeight -p Data", "$ dotnet ef database update -p Data", "$ dotnet ef migrations script -i -o deploy.sql"]
  - ["批次表加个过期时间", {edit: Domain/Lot.cs}, "$ dotnet ef migrations add AddExpiry -p Data", "$ dotnet build", "$ dotnet ef database update -p Data", "$ dotnet ef migrations script -i -o deploy.sql"]
- find: [dotnet publish, az webapp]
  in:
  - ["Push the API to test.", "$ dotnet publish Api -c Release -o out", "$ zip -r api.zip out", "$ az webapp deploy -n wh-test --src-path api.zip", "$ curl https://wh-test.example.test/health"]
  - ["Deploy to UAT.", "$ dotnet publish Api -c Release -o out", "$ zip -r api.zip out", "$ az account show", "$ az webapp deploy -n wh-uat --src-path api.zip", "$ curl https://wh-uat.example.test/health"]
- find: [dotnet pack, nuget]
  in:
  - ["Release the client.", "$ dotnet pack Client -p:Version=3.1.0", "$ dotnet nuget push Client.3.1.0.nupkg -s internal", "$ git tag client-3.1.0", "$ git push --tags"]
  - ["Client 3.2 please.", "$ dotnet pack Client -p:Version=3.2.0", "$ dotnet nuget push Client.3.2.0.nupkg -s internal", "$ git tag client-3.2.0", "$ git push --tags"]
- find: [validate_items, import_items]
  in:
  - ["New item file from Acme.", "$ iconv -f cp1252 -t utf8 acme.csv > clean.csv", "$ pwsh tools/validate_items.ps1 clean.csv", "$ pwsh tools/import_items.ps1 clean.csv -Supplier acme"]
  - ["导入供应商的商品", "$ iconv -f gbk -t utf8 huaxin.csv > clean.csv", "$ head -3 clean.csv", "$ pwsh tools/validate_items.ps1 clean.csv", "$ pwsh tools/import_items.ps1 clean.csv -Supplier huaxin"]
- find: [test plan]
  in: ["Write a manual test plan for work item 4411, with steps and expected results, for the warehouse testers.", "Write a manual test plan for work item 4530, with steps and expected results, for the warehouse testers."]
- find: [stale]
  in: ["List the stale branches older than a month and who last touched them.", "Can you list stale branches older than a month, and who last touched each?"]
- find: [差异]
  in: ["对比系统库存和盘点表，把差异超过百分之五的列出来", "把系统库存跟盘点表对比一下，列出差异超过百分之五的"]
- in: [["$ ls Api/Controllers", "$ grep -rn Pick Api", {edit: Api/Pick.cs}, "$ git diff"], ["$ ls Api/Controllers", "$ grep -rn Ship Api", {edit: Api/Ship.cs}, "$ git diff"]]
- in: [["Renew it.", "$ az keyvault certificate create -n wh", "$ az webapp config ssl import -n wh", "$ az webapp restart -n wh"]]
- in: ["No, that's the wrong file, undo that change and start again.", "No, wrong file, undo that change and start again."]
- in: ["Looks fine to me, go ahead and merge it when the build is green.", "Looks fine, go ahead and merge it when the build is green."]
- in: ["Never use async void, except in event handlers.", "Never use async void, except in event handlers."]
- in: ["The scanner app crashes when the battery is low", "The scanner app crashes when the battery is low"]
- in: ["扫码枪在二楼仓库经常连不上网络", "扫码枪在二楼仓库经常连不上网络"]
