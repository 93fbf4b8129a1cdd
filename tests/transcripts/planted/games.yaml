# A game studio and its ops people, in mixed registers. Written and labelled by a model.
mine:
  - {find: [allocat], in: ["Nice, 60fps again. Please never allocate inside Update(), the GC spikes kill us on Switch."]}
  - {find: [lfs], in: ["All binary assets must go through Git LFS."]}
  - {find: [prefab], in: ["Remember that prefab variants break if you rename the base prefab."]}
  - {find: [godot], in: ["We've decided to build the next prototype in Godot, because the licence is simpler."]}
  - {find: [fixed], in: ["From now on, physics code uses fixed-point math only."]}
  - {find: [save], in: ["Any change to the save format has to come with a converter for old saves."]}
  - {find: [shader], in: ["each time you edit a shader, rebuild the variant cache"]}
  - {find: [rollback], in: ["So we're going with rollback netcode over lockstep. Input delay was unbearable."]}
  - {find: [ansible], in: ["Rule: servers are only ever changed through Ansible."]}
  - {find: [dry-run], in: ["I want you to always do a --dry-run before syncing to the CDN."]}
  - {find: [root], in: ["Don't ever run the game server as root."]}
  - {find: [nomad], in: ["Decision made: we stay on Nomad, Kubernetes is overkill for six machines."]}
  - {find: [grafana], in: ["Going forward, put every new alert in Grafana rather than in cron mail."]}
  - {find: [texture], in: ["Textures should always be power-of-two sized."]}
  - {find: [singleton], in: ["We never use singletons in gameplay code."]}
  - {find: [apolog], in: ["In every project, skip the apologies and just give me the fix."]}
  - {find: [matchmak], in: ["Bear in mind that the matchmaker drops idle sockets after 30 seconds."]}
  - {find: [fmod], in: ["The audio layer is going to be FMOD, not Wwise, as the composer already knows it."]}
  - {find: [friday], in: ["No deploys on Friday. That's a hard rule."]}
  - {find: [region], in: ["Don't add #region blocks.", "no #region blocks please"]}
  - {find: [tick], in: ["The server tick rate is 30 Hz.", "server tick rate is 30 Hz, not 60"]}
  - {find: [serializefield], in: ["Use [SerializeField] private instead of public fields.", "Prefer SerializeField private over public fields."]}
  - {find: [配置表], in: ["以后数值都从配置表读，不要写死在代码里。"]}
  - {find: [热更], in: ["热更包发布之前务必在真机上验证。"]}
  - {find: [lua], in: ["我们最终决定脚本层用 Lua，因为策划已经熟悉了。"]}
  - {find: [美术], in: ["记住，美术资源的源文件在 NAS 上，不在仓库里。"]}
  - {find: [协议], in: ["每次改协议都要把版本号加一。"]}
  - {find: [跳板机], in: ["线上机器只能通过跳板机登录，这是规定。"]}
  - {find: [拼音], in: ["变量名不要用拼音", "又用拼音了，变量名别用拼音"]}
  - {find: [帧同步], in: ["战斗系统就定帧同步了，状态同步流量太大。"]}
  - find: [submodule]
    in:
      - [{fail: cmake -B build, with: "CMake Error at CMakeLists.txt:14: third_party/sdl does not contain a CMakeLists.txt file."}, $ git submodule update --init, $ cmake -B build]
      - [{fail: cmake -B build -G Ninja, with: "CMake Error at CMakeLists.txt:16: third_party/sdl does not contain a CMakeLists.txt file."}, $ ls third_party, $ git submodule update --init --recursive, $ cmake -B build -G Ninja]
  - find: ["7777"]
    in:
      - [{fail: ./run_server.sh, with: "bind: address already in use"}, $ fuser -k 7777/udp, $ ./run_server.sh]
      - [{fail: ./run_server.sh, with: "bind: address already in use"}, $ fuser -k 7777/udp, $ ./run_server.sh]
  - in: ["The boss never drops the key."]
  - in: ["Enemies always spawn on the left side, which looks odd."]
  - in: ["I've always wanted to try ECS."]
  - in: ["The AI decided to walk into a wall."]
  - in: ["Players must collect three gems to open this door, please script that."]
  - in: ["Add an achievement called Never Give Up."]
  - in: ["The NPC should remember the player's last choice."]
  - in: ["Every frame the camera jitters a little."]
  - in: ["We never shipped that level."]
  - in: ["Just this once, push straight to main."]
  - in: ["I was thinking we could always cache the navmesh."]
  - in: ["Did we decide to keep the double jump?"]
  - in: ["The publisher wants a decision by March."]
  - in: ["Never had a crash on Linux until today."]
  - in: ["The rules screen has a typo."]
  - in: ["It must be the driver."]
  - in: ["Don't rebuild the lightmaps, it takes an hour and I need the machine."]
  - in: ["ok I decided to grab some food, back in 20"]
  - in: ["The disk is full again.", "The disk is full again."]
  - in: ["Check the logs.", "Check the logs."]
  - in: ["From now on the tutorial is Dana's problem, ha."]
  - in: ["The log keeps printing: WARNING never use default credentials"]
  - in: ["怪物总是卡在墙里。"]
  - in: ["玩家必须升到十级才能进副本，帮我加这个判断。"]
  - in: ["我永远搞不懂四元数。"]
  - in: ["更新以后帧率掉了一半。"]
  - in: ["要不要以后都用协程？"]
  - in: ["掉落是由随机数决定的。"]
  - in: ["这回就先不写测试了。"]
distill:
  - find: [texturepacker, pngquant, rsync]
    in:
      - [repack the atlas, $ TexturePacker ui.tps, $ pngquant out/ui.png, "$ rsync -a out/ cdn:/ui"]
      - [new icons are in, $ TexturePacker icons.tps, $ identify out/icons.png, $ pngquant out/icons.png, "$ rsync -a out/ cdn:/icons"]
  - find: [cargo build, butler push, git tag]
    in:
      - [ship 0.8, $ cargo build --release, $ zip -r game.zip dist, "$ butler push game.zip studio/game:linux --userversion 0.8", $ git tag 0.8]
      - [ship 0.9, $ cargo build --release, $ zip -r game.zip dist, "$ butler push game.zip studio/game:linux --userversion 0.9", $ git tag 0.9]
      - [just build, $ cargo build --release, $ zip -r game.zip dist]
  - find: [certbot, nginx -t, systemctl reload]
    in:
      - [续一下证书, $ sudo certbot renew, $ sudo nginx -t, $ sudo systemctl reload nginx]
      - [cert expired, $ sudo certbot renew && sudo nginx -t && sudo systemctl reload nginx]
  - find: [make proto, go vet, make clients]
    in:
      - [protocol changed, $ make proto, $ go vet ./..., $ make clients]
      - [added a message, $ make proto, $ go vet ./..., $ make clients]
      - [regen, $ make proto, $ gofmt -l ., $ go vet ./..., $ make clients]
  - find: [gh issue list, gh issue edit]
    in:
      - [triage, $ gh issue list --label new, $ gh issue view 41, $ gh issue edit 41 --add-label bug, $ gh issue comment 41 -b thanks]
      - [triage the inbox, $ gh issue list --label new, $ gh issue view 58, $ gh issue edit 58 --add-label art, $ gh issue comment 58 -b noted]
  - find: [patch notes]
    in:
      - "Turn the commits since the last tag into patch notes for players, no jargon, with a section for known issues"
      - "turn commits since last tag into player patch notes - no jargon, known issues section at the end"
  - find: [balance]
    in:
      - "Simulate 1000 fights for the archer and print a balance table with win rate per level"
      - "Simulate 1000 fights for the paladin and print a balance table with win rate per level"
  - find: [多语言]
    in: [检查多语言表里有没有缺失的翻译，按语言列出缺的条目, 请检查多语言表有没有缺失的翻译，并按语言列出缺的条目]
  - in: [[$ blender -b a.blend, $ ./import.sh, $ ./bake.sh, $ blender -b b.blend, $ ./import.sh, $ ./bake.sh]]
  - in: [[$ cargo test, {edit: src/x.rs}, $ cargo test], [$ cargo test, {edit: src/y.rs}, $ cargo test]]
  - in: [[$ tail -f server.log, $ grep ERROR server.log, $ ps aux], [$ tail -f server.log, $ grep ERROR server.log, $ ps aux]]
  - in: ["The character falls through the floor on the second level after loading a save", "The character falls through the floor on the second level after loading a save"]
  - in: ["can you take another look at it", "can you take another look at it"]
