# A data team, typing fast in lower case. Written and labelled by a model.
mine:
  - {find: [select], in: ["pls never do select * in dbt models, list the columns"]}
  - {find: [polars], in: ["ok so going forward its polars not pandas for anything new"]}
  - {find: [notebook], in: ["that worked. btw strip notebook outputs before you commit, every time"]}
  - {find: [pii], in: ["customer PII can never end up in the logs, legal was very clear on that"]}
  - {find: [seed], in: ["make sure every training script sets a random seed"]}
  - {find: [parquet], in: ["talked to the team, we're standardizing on parquet for all exports since csv keeps mangling dates"]}
  - {find: [dagster], in: ["after comparing both we'll go ahead with dagster rather than airflow, local dev is way easier"]}
  - {find: [warehouse], in: ["keep in mind the warehouse only refreshes at 4am utc"]}
  - {find: [backfill], in: ["as a general rule ask me before kicking off a backfill"]}
  - {find: [stg_], in: ["our naming convention is that staging models start with stg_"]}
  - {find: [type hints], in: ["i want type hints on every function you write from here on out"]}
  - {find: [raw], in: ["you are not allowed to write to the raw schema"]}
  - {find: [uv], in: ["use uv not pip", "again: uv, not pip", "we don't use pip here, use uv"]}
  - {find: [print], in: ["dont use print, use the logger", "use the logger instead of print statements"]}
  - {find: [fiscal], in: ["our fiscal year starts in february", "the fiscal year starts in february for us"]}
  - {find: [duckdb], in: ["final answer on the local engine: duckdb. sqlite can't do the window stuff we need"]}
  - {find: [sample], in: ["when you query the events table always sample 1% first"]}
  - {find: [comments], in: ["please stop adding comments that just restate the code, i mean permanently"]}
  - {find: [snowflake], in: ["for future reference the snowflake role you need is ANALYST_RW"]}
  - {find: [vpn], in: ["if you ever get a 403 from the feature store, reconnect the vpn and retry"]}
  - {find: [别名], in: ["写 SQL 的时候表一定要加别名"]}
  - {find: [分区], in: ["往后新建的表都按日期分区"]}
  - {find: [clickhouse], in: ["讨论下来，报表这块就用 ClickHouse 了，查询快很多"]}
  - {find: [密钥], in: ["密钥绝对不能写进代码里"]}
  - {find: [驼峰], in: ["字段名别用驼峰", "说了字段名不要用驼峰"]}
  - {find: [review], in: ["合并之前必须有一个人 review"]}
  - find: [dbt deps]
    in:
      - [{fail: dbt compile, with: "Compilation Error\n  dbt found 2 package(s) specified in packages.yml, but only 0 package(s) installed"}, $ dbt deps, $ dbt compile]
      - [{fail: dbt compile, with: "Compilation Error\n  dbt found 3 package(s) specified in packages.yml, but only 0 package(s) installed"}, $ cat packages.yml, $ dbt deps, $ dbt compile]
  - find: [docker compose up]
    in:
      - [{fail: python etl/load.py --day 3, with: "Traceback (most recent call last):\n  File \"load.py\", line 9\npsycopg.OperationalError: connection refused"}, $ docker compose up -d db, $ python etl/load.py --day 3]
      - [{fail: python etl/load.py --day 9, with: "Traceback (most recent call last):\n  File \"load.py\", line 12\npsycopg.OperationalError: connection refused"}, $ docker compose up -d db && sleep 3 && python etl/load.py --day 9]
  - in: ["huh never knew pandas could do that"]
  - in: ["i always forget how window functions work"]
  - in: ["we never got the file from finance"]
  - in: ["this job always takes forever"]
  - in: ["the column must be null somewhere upstream"]
  - in: ["something must have changed overnight"]
  - in: ["remember that outage in june? feels similar"]
  - in: ["just for this run skip the validation step"]
  - in: ["the decision tree is overfitting"]
  - in: ["the business rule for refunds is in the ticket"]
  - in: ["every time i open the dashboard it spins"]
  - in: ["i decided to look at it again later"]
  - in: ["we agreed to meet on thursday"]
  - in: ["make the chart always start at zero"]
  - in: ["jake thinks we should always use spark but i disagree"]
  - in: ["in the future we may need streaming"]
  - in: ["don't forget to push when you're done"]
  - in: ["no that's wrong", "no that's wrong"]
  - in: ["try again", "try again"]
  - in: ["better late than never"]
  - in: ["we should decide between s3 and gcs at some point"]
  - in: ["the counts must match the ones in the sheet i sent, can you check"]
  - in: ["as always, thanks"]
  - in: ["每次打开报表都要等半天"]
  - in: ["我总是记不住这个函数的参数"]
  - in: ["这个结果是由上游决定的"]
  - in: ["今天必须把这个报表发出去"]
  - in: ["老板说以后都要写周报，真烦"]
  - in: ["用户被禁止访问这个页面，查一下原因"]
distill:
  - find: [dbt seed, dbt run, dbt test]
    in:
      - [rebuild the orders mart, $ dbt seed, $ dbt run --select orders, $ dbt test --select orders, $ dbt docs generate]
      - [rebuild churn mart, $ dbt seed, $ wc -l seeds/a.csv, $ dbt run --select churn, {fail: dbt test --select churn, with: "1 failed"}, {edit: models/churn.sql}, $ dbt test --select churn, $ dbt docs generate]
      - [quick check, $ dbt run --select users, $ dbt test --select users]
  - find: [train.py, evaluate.py, aws s3]
    in:
      - [retrain, $ uv run python train.py --config conf/a.yaml, $ uv run python evaluate.py --run 41, "$ aws s3 cp out/model.pkl s3://models/41/"]
      - [new model pls, $ uv run python train.py --config conf/b.yaml, $ nvidia-smi, $ uv run python evaluate.py --run 57, "$ aws s3 cp out/model.pkl s3://models/57/"]
  - find: [pg_dump, gzip, scp]
    in:
      - [backup, "$ pg_dump metrics > /tmp/m-0301.sql && gzip /tmp/m-0301.sql && scp /tmp/m-0301.sql.gz vault:/b"]
      - [备份一下, $ pg_dump metrics > /tmp/m-0308.sql, $ gzip /tmp/m-0308.sql, "$ scp /tmp/m-0308.sql.gz vault:/b"]
  - find: [lakectl branch, lakectl commit, lakectl merge]
    in:
      - [promote the dataset, $ lakectl branch fix-a, $ lakectl commit fix-a, $ lakectl merge fix-a main]
      - [promote dataset, $ lakectl branch fix-b, $ lakectl commit fix-b, $ lakectl merge fix-b main]
  - find: ["null"]
    in:
      - profile the payments table and give me null rates, distinct counts and outliers per column
      - profile the sessions table and give me null rates, distinct counts and outliers per column
      - can you profile the refunds table, null rates, distinct counts and outliers per column
  - find: [freshness]
    in:
      - check source freshness and tell me which tables are more than a day late
      - which tables are more than a day late? check source freshness and tell me
  - find: [数据字典]
    in: [给 orders 表生成数据字典，包含字段含义、类型和示例值, 给 users 表生成数据字典，包含字段含义、类型和示例值]
  - in: [[$ ./lint_sql.sh, $ ./export.sh, $ ./notify.sh], [$ ./notify.sh, $ ./export.sh, $ ./lint_sql.sh]]
  - in: [[$ head -5 a.csv, $ wc -l a.csv, $ find . -name '*.csv'], [$ head -5 b.csv, $ wc -l b.csv, $ find . -name '*.csv']]
  - in: ["why is the revenue number different from the finance dashboard again", "why is the revenue number different from the finance dashboard again"]
  - in: [[$ jupyter lab], [$ jupyter lab], [$ jupyter lab]]
  - in: [yes go ahead and do that, yes go ahead and do that]
