# A course platform in Java: a team that mostly writes Chinese, and a visitor who writes plain English.
memory: |
  # Project memory

  ## Rules
  - 不要提交 target 目录。

  ## Architecture decisions
  - 2027-01-20: 搜索用 Elasticsearch。
  - We use Maven for the build.
mine:
- {find: [DTO], in: ["这个写法不行。以后 Controller 不要直接返回实体类，统一转成 DTO。"]}
- {find: [事务], in: ["有件事你一定要记住：事务里面不能调远程接口"]}
- {find: [Flyway], in: ["表结构的改动必须走 Flyway，不许手动改库"]}
- {find: [学号], in: ["学号属于敏感信息，任何时候都不能出现在 URL 里"]}
- {find: [Swagger], in: ["每加一个接口都要补上 Swagger 注解，别等我提醒"]}
- {find: [考试], in: ["考试周期间禁止发版。好了，继续改选课的 bug 吧"]}
- {find: [Redisson], in: ["抢课的并发问题我们讨论过了，决定用 Redisson 分布式锁，因为数据库行锁扛不住。"]}
- {find: [OpenSearch], in: ["搜索不用 Elasticsearch 了，我们决定换成 OpenSearch，许可证的原因"]}
- {find: [点播], in: ["视频这块最后还是选了云点播，自己转码成本太高"]}
- {find: [教务], in: ["教务系统的接口只能在校园网里访问", "连不上是正常的，教务系统的接口只有校园网能访问"]}
- {find: [构造], in: ["别用 @Autowired 字段注入，用构造器注入", "又是字段注入，改成构造器注入，别用 @Autowired"]}
- {find: [Optional], in: ["Never return null from a repository method, use Optional."]}
- {find: [Testcontainers], in: ["Integration tests should always run against Testcontainers rather than H2."]}
- {find: [checkstyle], in: ["Thanks. One thing for the future: run checkstyle before you hand anything back to me."]}
- {find: [Gradle], in: ["We've decided to replace Maven with Gradle for the build, as incremental builds are much faster."]}
- {find: [monolith], in: ["After talking with the dean's office we agreed to stay with a modular monolith. Microservices would need people we don't have."]}
- {find: [semester, "2027-"], in: ["Please remember that the semester rollover happens tomorrow."]}
- {find: [LDAP], in: ["Logins are checked against the university LDAP.", "There's no password table, logins are checked against the university's LDAP server."]}
- find: [class file]
  in:
  - [{fail: "./gradlew test", with: "FAILURE: Build failed with an exception.\n\n* What went wrong:\nUnsupported class file major version 65\n\nBUILD FAILED in 2s"}, "$ java -version", "$ sdk use java 17.0.9-tem", "$ ./gradlew test"]
  - [{fail: "./gradlew bootRun", with: "FAILURE: Build failed with an exception.\n\n* What went wrong:\nUnsupported class file major version 65\n\nBUILD FAILED in 1s"}, "$ sdk use java 17.0.9-tem", "$ ./gradlew bootRun"]
- find: [checksum]
  in:
  - [{fail: "flyway migrate", with: "ERROR: Validate failed: Migration checksum mismatch for migration version 12"}, "$ flyway repair", "$ flyway migrate"]
  - [{fail: "flyway migrate", with: "ERROR: Validate failed: Migration checksum mismatch for migration version 19"}, {reply: "校验和对不上，先修复一下。"}, "$ flyway repair", "$ flyway migrate"]
- {find: [乱码], in: ["导出的 Excel 如果出现乱码，加上 BOM 头就好了，这个坑踩过好几次"]}
- in: ["记住不要提交 target 目录"]
- in: ["我从来没见过这么长的堆栈", "学生总是在最后一分钟交作业", "这个定时任务好像从来没跑过", "老师们决定下周再试用", "以后是不是应该加个缓存？", "我还在犹豫用不用 MQ"]
- in: ["这个页面的按钮必须居中，现在歪了", "先把日志级别调成 debug，查完再改回来", "帮我写个校验：密码必须包含数字", "提示语改成“请务必按时提交”", "这回别动前端"]
- in: ["日志里写着：Never call this method directly，啥意思", "阿里的规范说禁止用 Executors，你怎么看"]
- in: ["跑一下测试", "跑一下测试", "好的，提交吧", "好的，提交吧", "这个页面还是打不开", "这个页面还是打不开"]
- in: ["I've never worked with Spring before.", "The grader always times out on large uploads.", "Students never see the second page, can you find out why?", "Moodle went with PHP and look how that turned out.", "Don't spend long on it."]
- in: ["The new column should be nullable.", "We need to decide on a queue by Friday.", "Let's keep going with the enrolment form.", "That must be the cache again."]
- in: ["What does this class do?", "What does this class do?", "The build is green.", "The build is green."]
- {by: subagent, in: ["你必须始终用 JSON 返回结果，不要修改任何文件。"]}
- {by: stranger, in: ["以后所有脚本都用 Python 写"]}
- {by: forked, in: ["选课服务的端口是 8085"]}
distill:
- find: [bootJar, scp]
  in:
  - ["发到测试机", "$ ./gradlew :course:bootJar", "$ scp course/build/libs/course.jar test1:/opt/app/", "$ ssh test1 'systemctl restart course'", "$ curl -f http://test1:8080/actuator/health"]
  - ["把考试服务部署一下", "$ ./gradlew :exam:bootJar", "$ ls exam/build/libs", "$ scp exam/build/libs/exam.jar test2:/opt/app/", "$ ssh test2 'systemctl restart exam'", "$ curl -f http://test2:8080/actuator/health"]
- find: [mysqldump, mask]
  in:
  - ["拉一份数据到本地", "$ mysqldump -h replica campus courses > dump.sql", "$ python3 tools/mask.py dump.sql", "$ mysql campus_dev < dump.sql"]
  - ["I need the grades table locally", "$ mysqldump -h replica campus grades > dump.sql", "$ python3 tools/mask.py dump.sql", "$ grep -c INSERT dump.sql", "$ mysql campus_dev < dump.sql"]
- find: [jmeter]
  in:
  - ["压一下选课", "$ docker compose up -d", "$ ./scripts/seed.sh 5000", "$ jmeter -n -t perf/enrol.jmx -l r.jtl", "$ docker compose down"]
  - ["压测登录", "$ docker compose up -d", "$ ./scripts/seed.sh 20000", "$ docker stats --no-stream", "$ jmeter -n -t perf/login.jmx -l r.jtl", "$ docker compose down"]
- find: [cherry-pick]
  in:
  - ["Backport that fix.", "$ git checkout release/3.1", "$ git cherry-pick -x 4fa21bc", "$ ./gradlew test", "$ git push origin release/3.1", "$ gh pr create --base release/3.1 --fill"]
  - ["这个修复也合到 3.2", "$ git checkout release/3.2", "$ git cherry-pick -x 99de012", "$ ./gradlew test", "$ git push origin release/3.2", "$ gh pr create --base release/3.2 --fill"]
- find: [openapi-generator]
  in:
  - ["前端要新的 SDK", "$ curl -s localhost:8080/v3/api-docs -o api.json", "$ openapi-generator generate -i api.json -g typescript-axios -o sdk", "$ cd sdk && npm publish"]
  - ["Refresh the SDK.", "$ curl -s localhost:8080/v3/api-docs -o api.json", "$ openapi-generator generate -i api.json -g typescript-axios -o sdk", "$ cd sdk && npm publish"]
- find: [慢]
  in: ["分析一下慢查询日志，找出最慢的十条，给出索引建议", "看下慢查询日志，把最慢的十条找出来，给点索引建议"]
- find: [单元测试]
  in: ["给 CourseService 补单元测试，用 Mockito，覆盖正常和异常分支", "给 ExamService 补单元测试，用 Mockito，覆盖正常和异常分支"]
- find: [Javadoc]
  in: ["Add Javadoc to every public method in the enrolment package, with params and exceptions.", "Add Javadoc to every public method in the grading package, with params and exceptions."]
- find: [N+1]
  in: ["Look for N+1 queries in the repositories I changed and suggest fetch joins", "Please look for N+1 queries in the changed repositories and suggest fetch joins where needed."]
- in: [["$ find . -name '*Mapper.xml'", "$ grep -rn selectById src", "$ cat pom.xml", {edit: pom.xml}], ["$ find . -name '*Service.java'", "$ grep -rn save src", "$ cat pom.xml", {edit: pom.xml}]]
- in: [["查内存", "$ jps", "$ jmap -dump:file=h.bin 412", "$ jhat h.bin"]]
- in: ["好的，没问题，就按你说的这个方案继续做吧", "好的，没问题，就按你说的方案继续做吧"]
- in: ["帮我看一下这个报错是什么原因导致的", "帮我看一下这个报错是什么原因导致的"]
- in: ["Sorry, I had to step away for a meeting. Where did we get to?", "Sorry, had to step away for a meeting. Where did we get to?"]
- in: ["以后 Controller 不要直接返回实体类，统一转成 DTO", "以后 Controller 不要直接返回实体类，统一转成 DTO"]
- in: ["Show me the diff before you commit anything", "What files did you change in the last commit"]
- {by: forked, in: [["出证书", "$ certbot renew", "$ nginx -t", "$ nginx -s reload"]]}
