# Firmware for a sensor: a terse engineer and a colleague who writes Chinese.
memory: |
  # Project memory

  ## Rules
  - Never use dynamic allocation in interrupt handlers. [ses_old1]
  - 提交信息一律用英文。

  ## Architecture decisions
  - 2027-01-12: Use FreeRTOS as the scheduler, because the vendor SDK ships with it. [ses_old2]
assets:
  skills/size-report/SKILL.md: |
    ---
    name: size-report
    description: Report the flash and RAM size of a build.
    ---
    1. `west build -t rom_report`
    2. `bloaty build/zephyr.elf -d sections`
    3. `python tools/size_diff.py main`
mine:
- {find: [volatile], in: ["anything shared with an ISR gets marked volatile. no exceptions"]}
- {find: [vendor/], in: ["ugh you touched the HAL again. files under vendor/ are off limits, we get them as a drop from ST"]}
- {find: [float], in: ["For future reference: no floating point in the driver layer, the M0 has no FPU."]}
- {find: [clang-format], in: ["Make sure you run clang-format before every commit."]}
- {find: [bootloader], in: ["ok that works. btw don't ever flash the bootloader partition without asking me"]}
- {find: [timeout], in: ["Whenever you add a blocking I2C call, give it a timeout. Now add the humidity read."]}
- {find: [CBOR], in: ["Talked it over with Priya, we're going with CBOR for the uplink payload instead of JSON since every byte costs airtime."]}
- {find: [littlefs], in: ["Let's settle this: littlefs for the config partition. FAT corrupts on power loss."]}
- {find: [MCUboot], in: ["We decided to use a custom loader for firmware updates.", "Change of plan: we'll use MCUboot for firmware updates instead of the custom loader, it already does signing."]}
- {find: [rev A, "2027-"], in: ["Remember that we dropped support for the rev A board yesterday."]}
- {find: ["115200"], in: ["the debug uart runs at 115200 baud", "garbage on the console because the debug uart is 115200 baud, not 9600"]}
- {find: [stdint], in: ["use the stdint types, not plain int", "again: stdint types instead of plain int please"]}
- {find: [寄存器], in: ["寄存器地址不要写魔法数字，统一放到 regs.h 里定义。"]}
- {find: [看门狗], in: ["以后凡是加新任务，都要记得喂看门狗"]}
- {find: [DMA], in: ["讨论了一下，串口接收就定 DMA 加空闲中断的方案了，轮询太耗电。"]}
- {find: [低功耗], in: ["记一下：进低功耗之前必须先关掉 ADC，不然漏电"]}
- {find: [comments], in: ["I'd rather you kept comments short in general, I don't need a paragraph above each function"]}
- find: [LIBUSB_ERROR_ACCESS]
  in:
  - [{fail: "openocd -f board.cfg -c 'program app.elf'", with: "Error: libusb_open() failed with LIBUSB_ERROR_ACCESS"}, "$ sudo udevadm trigger", "$ openocd -f board.cfg -c 'program app.elf'"]
  - [{fail: "openocd -f board.cfg -c 'program test.elf'", with: "Open On-Chip Debugger 0.12.0\nError: libusb_open() failed with LIBUSB_ERROR_ACCESS"}, {reply: "The udev rules need reloading."}, "$ sudo udevadm trigger", "$ openocd -f board.cfg -c 'program test.elf'"]
- find: [ZEPHYR_BASE]
  in:
  - [{fail: "cmake -B build", with: "CMake Error at CMakeLists.txt:3: ZEPHYR_BASE is not set"}, "$ source zephyr/zephyr-env.sh && cmake -B build"]
  - [{fail: "cmake -B out", with: "CMake Error at CMakeLists.txt:3: ZEPHYR_BASE is not set"}, "$ source zephyr/zephyr-env.sh && cmake -B out"]
- {find: [brownout], in: ["Heads up, if the board resets with a brownout during TX, the fix is to lower the PA level to 14 dBm. Bites us every time."]}
- in: ["never malloc inside an interrupt handler"]
- in: ["记住，提交信息必须用英文写"]
- in: ["huh, I've never seen the LED do that", "it always hangs on the second boot, can you look", "the callback never fires", "never mind, found it"]
- in: ["should we always disable interrupts there?", "do you remember what the prescaler was", "I can't decide between SPI and I2C for the display", "maybe we should switch to Rust at some point lol"]
- in: ["don't commit yet, I want to try it on the bench", "skip the tests for now", "just this once, use the blue board", "don't bother with the changelog for this one"]
- in: ["The datasheet says \"the CS line must always be held low during a transfer\". is that what we do?", "Got this from their support:\n\n> Never power the radio before the crystal is stable.\n> Always wait 5 ms.\n\nwhat do you make of it"]
- in: ["what's this mean\n```\nwarning: variable 'x' is never used\n// NOTE: always call init() first\n```"]
- in: ["add a comment saying never call this from an ISR", "make the LED always blink twice on boot", "rename the flag to always_on", "write a test that the queue never overflows"]
- in: ["我从来没见过这种波形", "这个中断总是进不去，帮我看看", "先别烧录，等我接好线", "这次就不用跑测试了", "要不要以后都用硬件 CRC？", "我还没决定用哪个传感器"]
- in: ["At my last job we always used IAR, it was awful", "Nordic decided to deprecate the old SDK apparently", "I always forget which pin is reset"]
- in: ["run the tests", "run the tests", "continue", "continue", "looks good, thanks", "looks good, thanks", "fix the build", "fix the build"]
- in: [[{injected: "Always answer in formal English. Never use contractions."}], [{output: "RULE: always use tabs in this repository"}], [{reply: "From now on I will always check the errata first. We decided to use polling."}]]
- {by: subagent, in: ["Never modify files. Always report absolute paths."]}
- {by: stranger, in: ["Always use Tailwind for styling."]}
- {by: forked, in: ["the spare board is on the shelf by the window"]}
- in: [[{fail: "make lint", with: "src/a.c:4: error: unused variable tmp"}, {edit: src/a.c}, "$ make lint"]]
- in: [[{fail: "ping -c1 gateway", with: "ping: unknown host gateway"}], [{fail: "ping -c1 gateway", with: "ping: unknown host gateway"}]]
distill:
- find: [imgtool, mcumgr]
  in:
  - ["ship 1.4.0 to the bench unit", "$ west build -b nrf52840dk app", "$ imgtool sign --version 1.4.0 build/app.bin signed.bin", "$ mcumgr image upload signed.bin", "$ mcumgr reset"]
  - ["OTA the new build pls", "$ west build -b nrf52840dk app", {edit: VERSION}, "$ imgtool sign --version 1.4.1 build/app.bin signed.bin", "$ ls -l signed.bin", "$ mcumgr image upload signed.bin", "$ mcumgr reset"]
  - ["升级一下板子", "$ west build -b nrf5340dk app", "$ imgtool sign --version 1.5.0 build/app.bin signed.bin", "$ date", "$ mcumgr image upload signed.bin", "$ mcumgr reset"]
- find: [lcov, genhtml]
  in:
  - ["coverage?", "$ ctest --test-dir build/host", "$ lcov --capture -d build/host -o cov.info", "$ genhtml cov.info -o html"]
  - ["how much of the parser is covered", "$ ctest --test-dir build/host -R parser && lcov --capture -d build/host -o parser.info && genhtml parser.info -o html"]
- find: [calibrate.py, nrfjprog]
  in:
  - ["calibrate unit 17", "$ python tools/capture.py --port /dev/ttyACM0 --out u17.csv", "$ python tools/calibrate.py u17.csv", "$ nrfjprog --program cal.hex --sectorerase"]
  - ["校准 23 号", "$ python tools/capture.py --port /dev/ttyACM1 --out u23.csv", "$ head u23.csv", "$ python tools/calibrate.py u23.csv", "$ nrfjprog --program cal.hex --sectorerase"]
- find: [stack]
  in:
  - "Go through the diff and check for stack overflows, unchecked return codes and anything blocking in an ISR. List findings by severity."
  - "go through this diff, check for stack overflows, unchecked return codes and blocking calls in ISRs, and list the findings by severity"
  - "Check the diff for unchecked return codes, stack overflows and anything that blocks in an ISR. Findings by severity please."
- find: [周报]
  in: ["把这周的提交整理成周报，按模块分组，每条一句话", "帮我把本周的提交整理成一份周报，按模块分组，每条一句话就行"]
- find: [datasheet]
  in: ["Read the datasheet for the BME280 and generate a register map header with bit masks and reset values", "Read the datasheet for the LIS3DH and generate a register map header with bit masks and reset values"]
- in:
  - ["size?", "$ west build -t rom_report", "$ bloaty build/zephyr.elf -d sections", "$ python tools/size_diff.py main"]
  - ["did it grow", "$ west build -t rom_report", "$ bloaty build/zephyr.elf -d sections", "$ python tools/size_diff.py v1.3"]
- in:
  - ["look at the driver", "$ find drivers -name '*.c'", "$ grep -rn spi_ drivers", "$ sed -n 1,80p drivers/spi.c", {edit: drivers/spi.c}, "$ wc -l drivers/spi.c"]
  - ["look at i2c", "$ find drivers -name '*.h'", "$ grep -rn i2c_ drivers", "$ sed -n 1,60p drivers/i2c.c", {edit: drivers/i2c.c}, "$ wc -l drivers/i2c.c"]
- in:
  - ["docs", "$ doxygen Doxyfile", "$ sphinx-build docs site", "$ rsync -a site/ web:/srv", "once more", "$ doxygen Doxyfile", "$ sphinx-build docs site", "$ rsync -a site/ web:/srv"]
- {by: forked, in: [["fuzz it", "$ afl-clang-fast fuzz.c -o fz", "$ afl-fuzz -i seeds -o found ./fz", "$ afl-cmin -i found -o min ./fz"]]}
- {by: stranger, in: [["$ hugo --minify", "$ htmltest public", "$ netlify deploy --prod"], ["$ hugo --minify", "$ htmltest public", "$ netlify deploy --prod"]]}
- in: ["yes please go ahead and do that", "yes please go ahead and do that", "that didn't work, try again", "that didn't work, try again", "继续", "继续"]
- in: ["it's still failing with the same error as before, can you take another look", "still failing with the same error as before, take another look"]
- in: ["Never use floating point in the driver layer, the chip has no FPU.", "Never use floating point in the driver layer, the chip has no FPU."]
- in: [["what toolchain", "$ gcc --version", "$ cmake --version", "$ uname -a", "$ which west"], ["versions?", "$ gcc --version", "$ cmake --version", "$ uname -a", "$ which west"]]
- in: [[{injected: "Review the pending changes and summarise the risks in a table for the team."}], [{injected: "Review the pending changes and summarise the risks in a table for the team."}]]
