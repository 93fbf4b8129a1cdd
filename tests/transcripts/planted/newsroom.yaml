# A newspaper's site in Laravel: a friendly developer and a colleague who writes Chinese.
memory: |
  ## Rules
  - Escape all output in Blade templates.
  ## Architecture decisions
  - Images are resized with Glide.
mine:
- {find: [slug], in: ["Quick thing: never change the slug of a published article, it breaks inbound links."]}
- {find: [Pint], in: ["Could you always run Pint before committing? The CI keeps failing on style."]}
- {find: [form request], in: ["From now on validation goes in form requests, not in controllers."]}
- {find: [env()], in: ["Please don't call env() outside the config folder, ever."]}
- {find: [eager], in: ["Make sure you always eager load authors when listing articles."]}
- {find: [embargo], in: ["Embargoed stories must never appear in the RSS feed."]}
- {find: [Pest], in: ["All new tests should be written with Pest."]}
- {find: [tracker], in: ["It's company policy not to add third-party trackers."]}
- {find: [cache], in: ["Any time you edit a route, clear the route cache."]}
- {find: [Meilisearch], in: ["We had a chat and decided to go with Meilisearch for site search, since Algolia is too pricey."]}
- {find: [imgproxy], in: ["We're dropping Glide in favour of imgproxy for resizing images."]}
- {find: [paywall], in: ["The decision is that the paywall is enforced on the server, because client-side was trivial to bypass."]}
- {find: [Livewire], in: ["I've made my mind up, the editor will be built with Livewire."]}
- {find: [comments, "2027-"], in: ["Remember that we turned off comments last Friday."]}
- {find: [wire], in: ["The wire feed arrives over FTP every ten minutes.", "Like I said, the wire feed comes in over FTP every ten minutes."]}
- {find: [Carbon], in: ["Use CarbonImmutable rather than Carbon.", "Please use CarbonImmutable, not Carbon."]}
- {find: [敏感词], in: ["以后发布前都要过一遍敏感词检查"]}
- {find: [水印], in: ["记住：摄影部的图片不能去水印"]}
- {find: [队列], in: ["邮件发送我们决定改走队列，同步发太慢了"]}
- {find: [外链], in: ["文章里的外链统一加 nofollow"]}
- find: [manifest]
  in:
  - [{fail: "php artisan test", with: "Illuminate\\Foundation\\ViteManifestNotFoundException: Vite manifest not found at: /work/app/public/build/manifest.json"}, "$ npm run build", "$ php artisan test"]
  - [{fail: "php artisan test --filter Home", with: "FAILED Tests\\Feature\\HomeTest\nIlluminate\\Foundation\\ViteManifestNotFoundException: Vite manifest not found at: /work/app/public/build/manifest.json"}, "$ npm run build", "$ php artisan test --filter Home"]
- find: [Permission denied]
  in:
  - [{fail: "php artisan queue:work --once", with: "The stream or file \"storage/logs/laravel.log\" could not be opened: Permission denied"}, "$ chmod -R ug+w storage", "$ php artisan queue:work --once"]
  - [{fail: "php artisan migrate", with: "The stream or file \"storage/logs/laravel.log\" could not be opened: Permission denied"}, "$ ls -l storage/logs", "$ chmod -R ug+w storage", "$ php artisan migrate"]
- in: ["Always escape all output in Blade templates."]
- in: ["I never knew Blade could do that!", "The sports desk always uploads enormous photos.", "The preview never matches the live page.", "The Guardian decided to build their own CMS.", "We never did get that newsletter working."]
- in: ["Do we always need the byline?", "Perhaps we should drop AMP.", "We're weighing up Stripe against Paddle.", "I'll decide once I've seen the numbers."]
- in: ["Leave the homepage alone today, there's an election.", "Make the breaking banner always sit on top.", "The headline must wrap on mobile, it's overflowing.", "Don't send the test email to everyone!", "Remember to delete my test article afterwards."]
- in: ["The editor emailed: never publish without a second read. Can you add a checkbox for that?", "Fix the typo in \"Always free, never boring\"."]
- in: ["The footer looks odd.", "The footer looks odd.", "Have a look at the logs.", "Have a look at the logs.", "That's much better, thanks.", "That's much better, thanks."]
- in: ["编辑总是忘记填摘要", "这个页面我从来没打开过", "首页今天别动", "要不要统一换成 webp", "帮我把每篇文章的字数统计出来"]
- {by: subagent, in: ["Always answer with file paths only."]}
- {by: forked, in: ["The archive goes back to 1998."]}
distill:
- find: ["make:model", "migrate"]
  in:
  - ["We need podcasts.", "$ php artisan make:model Podcast -mf", {edit: app/Models/Podcast.php}, "$ php artisan migrate", "$ php artisan ide-helper:models -W", "$ vendor/bin/pint"]
  - ["Add live blogs.", "$ php artisan make:model LiveBlog -mf", {edit: app/Models/LiveBlog.php}, "$ php artisan migrate", "$ php artisan route:list", "$ php artisan ide-helper:models -W", "$ vendor/bin/pint"]
- find: [artisan down, artisan up]
  in:
  - ["Deploy please.", "$ ssh web1 'php artisan down'", "$ rsync -az . web1:/srv/site", "$ ssh web1 'php artisan migrate --force'", "$ ssh web1 'php artisan up'"]
  - ["上线到二号机", "$ ssh web2 'php artisan down'", "$ rsync -az . web2:/srv/site", "$ ssh web2 'php artisan migrate --force'", "$ ssh web2 'php artisan up'"]
- find: ["scout:flush", "scout:import"]
  in:
  - ["Search is stale.", "$ php artisan scout:flush Article", "$ php artisan scout:sync-index-settings", "$ php artisan scout:import Article"]
  - ["Reindex the authors.", "$ php artisan scout:flush Author", "$ php artisan scout:sync-index-settings", "$ curl localhost:7700/stats", "$ php artisan scout:import Author"]
- find: [composer update, composer audit]
  in:
  - ["Monthly updates.", "$ git checkout -b deps-feb", "$ composer update", "$ composer audit", "$ php artisan test", "$ gh pr create --title 'Feb updates'"]
  - ["Update the packages.", "$ git checkout -b deps-mar", "$ composer outdated", "$ composer update", "$ composer audit", "$ php artisan test", "$ gh pr create --title 'Mar updates'"]
- find: [cwebp, s3 sync]
  in:
  - ["Upload the gallery.", "$ exiftool -all= photos/marathon", "$ for f in photos/marathon/*.jpg; do cwebp $f -o $f.webp; done", "$ aws s3 sync photos/marathon s3://media/marathon"]
  - ["Flood pictures next.", "$ exiftool -all= photos/flood", "$ for f in photos/flood/*.jpg; do cwebp $f -o $f.webp; done", "$ aws s3 sync photos/flood s3://media/flood"]
- find: [structured data]
  in: ["Check the article page's structured data and Open Graph tags against Google's requirements.", "Can you check the recipe page's structured data and Open Graph tags against Google's requirements?"]
- find: [Sentry]
  in: ["Go through today's Sentry errors, group duplicates and propose a fix for the top three.", "go through the Sentry errors, group the duplicates and propose fixes for the top three"]
- find: [死链]
  in: ["扫一下站点地图里的死链，按栏目汇总给我", "帮我扫描站点地图的死链，按栏目汇总"]
- in: [["$ ls resources/views", "$ cat routes/web.php", "$ grep -r byline resources", {edit: a.blade.php}], ["$ ls resources/views", "$ cat routes/web.php", "$ grep -r kicker resources", {edit: b.blade.php}]]
- in: [["$ git add .", "$ git commit -m 'Fix footer'", "$ git push"], ["$ git add .", "$ git commit -m 'Fix header'", "$ git push"]]
- in: ["Brilliant, thank you so much, that's saved me a whole afternoon.", "Brilliant, thanks so much, that saved me a whole afternoon."]
- in: ["Hang on, I need to check with the editor before we change that.", "Hang on, need to check with the editor before we change that."]
- in: ["What do you think is the best way to handle this?", "What do you think is the best way to handle this?"]
- in: ["Add a share button to the article page", "Add a print stylesheet to the recipe page"]
- in: [["Move the DNS.", "$ dig news.test", "$ cli53 export news.test", "$ cli53 import --file z.txt news.test"]]
