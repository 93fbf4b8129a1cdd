# A delivery robot in C++ and ROS: hurried messages from the test track, in English and Chinese.
memory: |
  ## Rules
  - Keep the e-stop node out of any refactor.
mine:
- {find: [sim], in: ["rule #1: test in sim before it goes on the real robot"]}
- {find: [SI units], in: ["you used degrees. always SI units, radians and metres"]}
- {find: [allocate], in: ["never allocate in the control loop!! it's realtime"]}
- {find: [raw pointers], in: ["no raw pointers in new code from now on, unique_ptr"]}
- {find: [bag], in: ["dont ever commit bag files, theyre gigabytes"]}
- {find: [speed], in: ["max speed param must never be changed without asking me first"]}
- {find: [frame_id], in: ["every published message needs a frame_id and a stamp"]}
- {find: [launch], in: ["going forward write launch files in python not xml"]}
- {find: [Cyclone], in: ["we're switching to Cyclone DDS because FastDDS drops packets on wifi"]}
- {find: [EKF], in: ["talked to mei, decided we use an EKF for localisation, particle filter is too heavy for the jetson"]}
- {find: [Jazzy], in: ["let's stick with Humble for the distro", "ok we're moving from Humble to Jazzy, decision's made"]}
- {find: [lidar], in: ["remember the lidar is mounted upside down"]}
- {find: [can0], in: ["motor controller is on can0", "wrong bus, the motor controller is on can0"]}
- {find: [RCLCPP], in: ["use RCLCPP_INFO not cout", "stop using cout, use RCLCPP_INFO"]}
- {find: [标定], in: ["换了相机之后必须重新标定，每次都要"]}
- {find: [参数], in: ["所有可调参数一律放 yaml，不要写死在代码里"]}
- {find: [规划], in: ["局部规划最后定的是 MPPI，DWB 过窄门不行"]}
- {find: [电池], in: ["记一下，电池低于百分之二十雷达会掉线"]}
- find: [not found]
  in:
  - [{fail: "ros2 launch nav bringup.py", with: "Package 'nav' not found: searching: ['/opt/ros/jazzy']"}, "$ source install/setup.bash", "$ ros2 launch nav bringup.py"]
  - [{fail: "ros2 run nav planner", with: "Package 'nav' not found"}, "$ source install/setup.bash && ros2 run nav planner"]
- find: [Killed]
  in:
  - [{fail: "colcon build", with: "c++: fatal error: Killed signal terminated program cc1plus\ncompilation terminated."}, "$ colcon build --parallel-workers 1"]
  - [{fail: "colcon build --packages-select nav", with: "--- stderr: nav\nc++: fatal error: Killed signal terminated program cc1plus"}, "$ free -h", "$ colcon build --packages-select nav --parallel-workers 1"]
- in: ["never seen it spin like that", "it always drifts left on gravel", "odom never resets", "boston dynamics went with hydraulics at first", "gps is always bad by the wall"]
- in: ["should we never trust the imu yaw?", "might go with a second camera, dunno", "havent decided about the bumper"]
- in: ["dont move it im standing in front", "slow it to 0.3 for this run", "make it always stop at the kerb in this demo", "stop stop stop", "no not that topic", "it must have hit something"]
- in: ["manual says never hot-plug the encoder, did we", "[WARN] [costmap]: Sensor origin must always be inside the map\nwhats that"]
- in: ["try again", "try again", "battery is at 40 now", "battery is at 40 now", "robot is back on the charger", "rebuild and relaunch", "rebuild and relaunch"]
- in: ["它每次到门口都会停", "我从没见它这么抖过", "先别上真机", "厂家说永远不要拆电机"]
- {by: stranger, in: ["never use ros1 bridges"]}
distill:
- find: [bag record, evo_ape]
  in:
  - ["do a lap", "$ ros2 bag record -o lap12 /odom /gps", "$ ros2 run tools bag2tum lap12", "$ evo_ape tum truth.txt lap12.txt"]
  - ["再跑一圈测精度", "$ ros2 bag record -o lap15 /odom /gps", "$ ros2 topic list", "$ ros2 run tools bag2tum lap15", "$ evo_ape tum truth.txt lap15.txt"]
- find: [colcon build, colcon test]
  in:
  - ["check nav", "$ colcon build --packages-select nav", "$ source install/setup.bash", "$ colcon test --packages-select nav", "$ colcon test-result --verbose"]
  - ["check drive", "$ colcon build --packages-select drive", "$ source install/setup.bash", "$ colcon test --packages-select drive", "$ colcon test-result --verbose"]
- find: [buildx, balena]
  in:
  - ["push to robot 2", "$ docker buildx build --platform linux/arm64 -t bot:44 .", "$ docker save bot:44 -o bot.tar", "$ balena deploy robot2 bot:44"]
  - ["robot 3 too", "$ docker buildx build --platform linux/arm64 -t bot:45 .", "$ docker save bot:45 -o bot.tar", "$ ping -c1 robot3", "$ balena deploy robot3 bot:45"]
- find: [xacro, check_urdf]
  in:
  - ["moved the camera", {edit: bot.xacro}, "$ xacro bot.xacro > bot.urdf", "$ check_urdf bot.urdf", "$ gz sdf -p bot.urdf > bot.sdf"]
  - ["new wheels", {edit: bot.xacro}, "$ xacro bot.xacro > bot.urdf", "$ check_urdf bot.urdf", "$ gz sdf -p bot.urdf > bot.sdf"]
- find: [cmd_vel]
  in: ["plot cmd_vel against odom from the latest bag and mark where they diverge", "plot cmd_vel vs odom from the latest bag, mark where they diverge"]
- find: [测试记录]
  in: ["根据今天的日志写测试记录，包括里程、接管次数和原因", "用今天的日志写一份测试记录，里程、接管次数、原因都列上"]
- in: [["whats running", "$ ros2 node list", "$ ros2 topic list", "$ ros2 topic info /scan"], ["alive?", "$ ros2 node list", "$ ros2 topic list", "$ ros2 topic info /odom"]]
- in: ["robot drove into the hedge again near the gate", "robot drove into the hedge again near the gate"]
- in: ["ok back in 10, need to swap the battery pack", "back in 10, need to swap the battery pack"]
- in: ["never allocate in the control loop, it's realtime", "never allocate in the control loop, it's realtime"]
- {by: forked, in: [["map it", "$ ros2 launch slam online.py", "$ map_saver -f yard", "$ convert yard.pgm yard.png"]]}
