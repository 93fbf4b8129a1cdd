# A mobile and firmware team, writing formally and at length. Written and labelled by a model.
mine:
  - {find: [force unwrap], in: ["Thanks, the crash is gone. One request for the long term: force unwraps are not acceptable anywhere in this codebase."]}
  - {find: [localiz], in: ["Please make sure that user-facing strings always go through the localization table."]}
  - {find: [main thread], in: ["Under no circumstances should networking happen on the main thread."]}
  - {find: [ticket], in: ["It is our policy that every commit message references a ticket number."]}
  - {find: [screenshot], in: ["Each pull request that touches the UI should include a screenshot."]}
  - {find: [malloc], in: ["I would like you to treat this as a standing rule: no malloc in interrupt handlers."]}
  - {find: [swiftui], in: ["After yesterday's meeting, the team has chosen SwiftUI over UIKit for new screens, mainly for the previews."]}
  - {find: [protobuf], in: ["The sync protocol will use Protobuf rather than JSON; the payloads are a third of the size."]}
  - {find: [ios 15], in: ["We have made the decision to drop iOS 15 support, as it is under one percent of users."]}
  - {find: [zephyr], in: ["Let's settle this: Zephyr is our RTOS. FreeRTOS lacks the Bluetooth stack we need."]}
  - {find: [keystore], in: ["Please note for the future that the release keystore is held by the platform team."]}
  - {find: [build number], in: ["Before any TestFlight upload, increment the build number."]}
  - {find: [pods], in: ["Do not modify anything under the Pods directory, now or in future sessions."]}
  - {find: [concise], in: ["Regardless of the project, I prefer concise answers without a closing summary."]}
  - {find: [accessibility], in: ["Accessibility labels are required on all interactive controls."]}
  - {find: [coroutines], in: ["Please use coroutines here rather than callbacks.", "Callbacks again. We write coroutines, not callbacks."]}
  - {find: ["115200"], in: ["The debug UART runs at 115200 baud.", "As I mentioned, the debug UART runs at 115200 baud."]}
  - {find: [dependenc], in: ["You should check with me before adding any new dependency. That applies to all future work."]}
  - {find: [feature flag], in: ["New features always ship behind a feature flag."]}
  - {find: [看门狗], in: ["请注意，任何情况下都不可以关闭看门狗。"]}
  - {find: [单元测试], in: ["从今天起，所有新增的接口都需要配套单元测试。"]}
  - {find: [flutter], in: ["经过评估，新版客户端将采用 Flutter，理由是两端可以共用代码。"]}
  - {find: [魔法数字], in: ["我们团队的规范是代码里不允许出现魔法数字。"]}
  - {find: [证书], in: ["有一点请你牢记，推送证书每年三月过期。"]}
  - {find: [简体], in: ["无论在哪个项目，请始终用简体中文回复我。"]}
  - find: [pod install]
    in:
      - [{fail: xcodebuild -scheme App, with: "error: The sandbox is not in sync with the Podfile.lock.\n** BUILD FAILED **"}, {reply: The pods are out of date.}, $ pod install, $ xcodebuild -scheme App]
      - [{fail: xcodebuild -scheme App, with: "note: Building targets\nerror: The sandbox is not in sync with the Podfile.lock.\n** BUILD FAILED **"}, $ pod install --repo-update, $ xcodebuild -scheme App]
  - find: [JAVA_HOME]
    in:
      - [{fail: ./gradlew lintDebug, with: "Unsupported class file major version 65"}, $ export JAVA_HOME=/opt/jdk17, $ ./gradlew lintDebug]
      - [{fail: ./gradlew assembleDebug, with: "Unsupported class file major version 65"}, $ export JAVA_HOME=/opt/jdk17 && ./gradlew assembleDebug]
  - in: ["I have never understood why Xcode needs so much disk space."]
  - in: ["Never in my career have I seen such a stack trace."]
  - in: ["The always-on display drains the battery; please investigate."]
  - in: ["Add a \"Remember me\" checkbox to the login screen."]
  - in: ["The permission dialog offers Always, Once and Never. Please handle the third."]
  - in: ["Apple's guidelines state that apps must not block the launch screen."]
  - in: ["We will decide on the analytics vendor next quarter."]
  - in: ["I must admit that the new layout looks better."]
  - in: ["I have to leave in ten minutes, so please be quick."]
  - in: ["For the purposes of this demo, always return the mock user."]
  - in: ["Users must be seeing a cached version, I think."]
  - in: ["Would it make sense to never retry on a 401?"]
  - in: ["Whenever I rotate the device, the keyboard disappears."]
  - in: ["The lint rule is too strict on this file; please suppress it."]
  - in: ["Had we chosen React Native, this would have been simpler."]
  - in: ["Please rename the variable, and then commit.", "Please rename the variable, and then commit."]
  - in: ["The spinner should never be visible after the list has loaded, but it is."]
  - in: ["We decided nothing at the meeting, unfortunately."]
  - in: ["Our previous lead insisted that we never use storyboards."]
  - in: ["登录页需要加一个记住密码的选项。"]
  - in: ["升级系统以后，蓝牙就连不上了。"]
  - in: ["这个按钮必须点两次才有反应。"]
  - in: ["我们下周再决定用哪个推送服务。"]
  - in: ["他永远都不看文档。"]
  - in: ["每次启动都会闪退，请排查。"]
distill:
  - find: [agvtool, xcodebuild, altool]
    in:
      - ["Please upload a beta.", $ agvtool next-version -all, $ xcodebuild archive -scheme App, $ xcodebuild -exportArchive -archivePath a.xcarchive, $ xcrun altool --upload-app -f App.ipa]
      - ["Could you send a new beta to the testers?", $ agvtool next-version -all, $ xcodebuild archive -scheme App, $ du -sh a.xcarchive, $ xcodebuild -exportArchive -archivePath a.xcarchive, $ xcrun altool --upload-app -f App.ipa]
  - find: [west build, west flash]
    in:
      - ["Flash the sensor board.", $ west build -b nrf52840dk app, $ west flash, $ python tools/smoke.py /dev/ttyACM0]
      - ["Flash the hub.", $ west build -b nrf5340dk app, "Now flash it, please.", $ west flash, $ python tools/smoke.py /dev/ttyACM1]
      - ["Flash again.", $ west build -b nrf52840dk app, $ west flash, $ python tools/smoke.py /dev/ttyACM0]
  - find: [gradlew, adb install, adb shell]
    in:
      - ["装到手机上", $ ./gradlew assembleStaging, $ adb install -r app.apk, $ adb shell am start com.acme/.Main]
      - ["在真机上跑一下", $ ./gradlew assembleStaging, $ adb devices, $ adb install -r app.apk, $ adb shell am start com.acme/.Main]
  - find: [git fetch, git rebase, force-with-lease]
    in:
      - ["Bring the branch up to date.", $ git fetch origin, $ git rebase origin/main, $ swift test, $ git push --force-with-lease]
      - ["Please update my branch.", $ git fetch origin, $ git rebase origin/main, $ swift test, $ git push --force-with-lease]
  - find: [extract_strings, push_translations]
    in:
      - ["Sync the translations.", $ ./scripts/extract_strings.sh, $ ./scripts/push_translations.sh de]
      - ["Translations need syncing.", $ ./scripts/extract_strings.sh, $ ./scripts/push_translations.sh ja]
  - find: [retain cycles]
    in:
      - "Please review the changes on this branch for retain cycles, threading mistakes and missing accessibility labels, and report by severity."
      - "Please review the changes on this branch for retain cycles, threading mistakes and missing accessibility labels, and report by severity."
  - find: [app store]
    in:
      - "Draft the App Store release notes for version 4.2 in a friendly tone, under 500 characters."
      - "I need App Store release notes for version 4.3: friendly tone, under 500 characters."
  - in: [[$ fastlane match, $ fastlane gym, $ fastlane pilot]]
  - in: [[$ git checkout main, $ git pull, $ git status], [$ git checkout main, $ git pull, $ git log -3]]
  - in: [[$ mkdir -p a, $ cp x a/, $ rm x], [$ mkdir -p a, $ cp x a/, $ rm x]]
  - in: ["Thank you, that is exactly what I had in mind for the settings screen.", "Thank you, that is exactly what I had in mind for the settings screen."]
  - in: ["Add a unit test for the battery parser.", "Add a dark theme to the onboarding screen."]
