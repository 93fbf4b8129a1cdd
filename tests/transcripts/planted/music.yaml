# A music player for iOS and Android: an upbeat developer, and a colleague who writes Chinese.
mine:
- {find: [main thread], in: ["Never decode audio on the main thread."]}
- {find: [force unwrap], in: ["Please stop using force unwraps, in this project they're banned."]}
- {find: [VoiceOver], in: ["Every new control needs a VoiceOver label."]}
- {find: [build number], in: ["Remember to bump the build number before each upload."]}
- {find: [previews], in: ["Going forward, include previews with each SwiftUI view."]}
- {find: [GRDB], in: ["We chose GRDB over Core Data because migrations are simpler."]}
- {find: [Opus], in: ["Okay, we've settled on Opus for offline downloads."]}
- {find: [simulator], in: ["Keep in mind that AirPlay doesn't work in the simulator."]}
- {find: [artwork], in: ["Album artwork is served from the images CDN.", "Again, album artwork is served from the images CDN."]}
- {find: [歌词], in: ["歌词文件以后都用 UTF-8 保存"]}
- {find: [播放器], in: ["安卓播放器我们决定用 ExoPlayer"]}
- find: [Podfile.lock]
  in:
  - [{fail: "xcodebuild -scheme App", with: "error: The sandbox is not in sync with the Podfile.lock.\n** BUILD FAILED **"}, "$ pod install", "$ xcodebuild -scheme App"]
  - [{fail: "xcodebuild -scheme Widget", with: "error: The sandbox is not in sync with the Podfile.lock.\n** BUILD FAILED **"}, "$ pod install", "$ xcodebuild -scheme Widget"]
- in: ["Wow, I never heard that glitch before.", "Xcode always forgets my breakpoints.", "Apple decided to reject the build.", "Should the mini player always be visible?", "Don't upload this one, it's a test.", "Shuffle never repeats a song, nice.", "Make the waveform always fill the width.", "这首歌从来放不出来", "先别打包"]
distill:
- find: [agvtool, pilot]
  in:
  - ["TestFlight time!", "$ agvtool next-version -all", "$ bundle exec fastlane gym --scheme App", "$ bundle exec fastlane pilot upload --changelog 'Gapless'"]
  - ["New beta please", "$ agvtool next-version -all", "$ git status", "$ bundle exec fastlane gym --scheme App", "$ bundle exec fastlane pilot upload --changelog 'Lyrics'"]
- find: [assembleDebug, adb install]
  in:
  - ["装到手机上", "$ ./gradlew assembleDebug", "$ adb devices", "$ adb install -r app-debug.apk", "$ adb shell am start -n fm.app/.Main"]
  - ["Try it on the Pixel", "$ ./gradlew assembleDebug", "$ adb install -r app-debug.apk", "$ adb shell am start -n fm.app/.Player"]
- find: [lokalise2, swiftgen]
  in:
  - ["Pull strings", "$ lokalise2 file download --format strings --filter-langs de", "$ swiftgen", "$ swiftformat Sources/Generated"]
  - ["Japanese is ready", "$ lokalise2 file download --format strings --filter-langs ja", "$ swiftgen", {edit: Info.plist}, "$ swiftformat Sources/Generated"]
- find: [simctl, frameit]
  in:
  - ["Store screenshots", "$ xcrun simctl boot 'iPhone 16'", "$ xcrun simctl io booted screenshot a.png", "$ fastlane frameit", "$ xcrun simctl shutdown all"]
  - ["iPad shots too", "$ xcrun simctl boot 'iPad Air'", "$ xcrun simctl io booted screenshot b.png", "$ fastlane frameit", "$ xcrun simctl shutdown all"]
- find: [loudnorm]
  in:
  - ["Add the rain sample", "$ ffmpeg -i rain.wav -af loudnorm n.wav", "$ opusenc n.wav rain.opus", "$ python tools/register_sample.py rain"]
  - ["Add the cafe one", "$ ffmpeg -i cafe.wav -af loudnorm n.wav", "$ ffprobe n.wav", "$ opusenc n.wav cafe.opus", "$ python tools/register_sample.py cafe"]
- find: [App Store]
  in: ["Write the App Store what's-new text from the merged PRs, friendly tone, under 400 characters", "write App Store what's-new text from merged PRs, friendly tone and under 400 characters"]
- find: [retain cycles]
  in: ["Hunt for retain cycles in the closures I added and suggest weak captures", "Can you hunt for retain cycles in the closures I just added and suggest weak captures?"]
- find: [crash]
  in: ["Symbolicate the newest crash log and point me to the offending line", "Symbolicate the latest crash log and point me to the offending line"]
- find: [包体积]
  in: ["分析一下包体积，列出最大的十个资源", "帮我分析包体积，把最大的十个资源列出来"]
- in: [["$ ls Sources", "$ rg Player Sources", "$ cat Package.swift", {edit: a.swift}], ["$ ls Sources", "$ rg Queue Sources", "$ cat Package.swift", {edit: b.swift}]]
- in: ["Awesome, that sounds so much better on my headphones now!", "Awesome, sounds so much better on my headphones!"]
- in: ["Playback stutters after locking the phone on cellular", "Playback stutters after locking the phone on cellular"]
- in: ["Yes, do that, and then we can move on to the next item.", "Yes do that and then we can move on to the next item"]
- in: ["Give me a minute, the phone needs to charge first.", "Give me a minute, phone needs to charge first."]
- in: ["声音还是断断续续的，跟刚才一样", "声音还是断断续续的，跟刚才一样"]
- in: [["New certs", "$ fastlane match nuke development", "$ fastlane match development", "$ security find-identity"]]
- {by: subagent, in: ["List every view that imports AVFoundation and report the paths", "List every view that imports AVFoundation and report the paths"]}
