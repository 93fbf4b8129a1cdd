# A payments ledger in Go: a formal lead, and a colleague who mixes Chinese and English.
memory: |
  # Project memory

  ## Rules
  - Wrap errors with context before returning them.

  ## Architecture decisions
  - 2027-02-01: The ledger API is served over REST.

  ## Discovered durable knowledge
  - The settlement job runs at 02:00 UTC.
assets:
  skills/regen-mocks/SKILL.md: |
    ---
    name: regen-mocks
    description: Regenerate the mocks.
    ---
    Run `mockery --all`, then `goimports -w mocks`, then `golangci-lint run mocks/...`.
mine:
- {find: [idempotency], in: ["Before we continue, one standing instruction: every write endpoint takes an idempotency key."]}
- {find: [panic], in: ["I noticed a panic in the new code. Library packages should never panic; return an error."]}
- {find: [table-driven], in: ["From this point forward I would like all tests to be table-driven."]}
- {find: [journal], in: ["Journal rows are immutable. Never update or delete a journal row, post a reversal."]}
- {find: [context.Context], in: ["Please always pass context.Context as the first parameter. Now, on to the refund handler."]}
- {find: [sandbox], in: ["You are only ever to call the sandbox acquirer from tests, never the live one."]}
- {find: [CODEOWNERS], in: ["do NOT modify CODEOWNERS. ever."]}
- {find: [squash], in: ["A note for all future work: we squash when merging."]}
- {find: [sqlc], in: ["Having reviewed the options, we have chosen sqlc over GORM, as we want to see the SQL."]}
- {find: [outbox], in: ["The decision from yesterday's review is to publish events through a transactional outbox."]}
- {find: [gRPC], in: ["We have decided that the ledger API will be served over gRPC instead of REST."]}
- {find: [NATS], in: ["Let's go with RabbitMQ for the event bus, since ops already runs it.", "We're switching the event bus from RabbitMQ to NATS because of the licence cost."]}
- {find: [acquirer, "2027-"], in: ["Remember that the acquirer retires its old endpoint next Friday."]}
- {find: [Vault], in: ["The signing keys are kept in Vault under payments/.", "As I mentioned, signing keys live in Vault, under payments/."]}
- {find: [slog], in: ["Please use slog here rather than fmt.Println.", "You've used fmt.Println again; use slog."]}
- {find: [decimal], in: ["汇率计算以后全部用 decimal，float 会丢精度"]}
- {find: [review], in: ["动到清算逻辑的 PR 必须找老王 review"]}
- {find: [分区], in: ["流水表按月分区，这个就这么定了，不然查询扛不住。"]}
- {find: [对账], in: ["对账文件是银行每天早上六点推过来的", "你忘了？对账文件银行每天早上六点才推过来"]}
- {find: [脱敏], in: ["卡号打日志之前一定要脱敏！"]}
- find: [go.sum]
  in:
  - [{fail: "go build ./...", with: "main.go:8:2: missing go.sum entry for module providing package github.com/google/uuid"}, "$ go mod tidy", "$ go build ./..."]
  - [{fail: "go test ./fx/...", with: "fx/rate.go:5:2: missing go.sum entry for module providing package github.com/shopspring/decimal"}, "$ go mod tidy", "$ go test ./fx/..."]
- find: ["5432"]
  in:
  - [{fail: "make integration", with: "dial tcp 127.0.0.1:5432: connect: connection refused\nFAIL ledger/store 0.01s\nmake: *** [integration] Error 1"}, "$ docker compose up -d postgres", "$ make integration"]
  - [{fail: "make integration", with: "--- FAIL: TestPost (0.00s)\n    store_test.go:31: dial tcp 127.0.0.1:5432: connect: connection refused\nFAIL"}, "$ docker ps", "$ docker compose up -d postgres", "$ make integration"]
- find: [dirty]
  in:
  - "Got 'Dirty database version 14' from migrate again. Fixed it by running migrate force 13."
  - "migrate says Dirty database version again, the fix is to run migrate force with the previous version"
- in: ["Always wrap errors with context before you return them.", "Remember, the settlement job runs at 02:00 UTC."]
- in: ["I have never understood why Go lacks enums.", "The auditors always ask about this table.", "Stripe decided to version by date, which I find interesting.", "The balance is never negative in the sample data, so the test proves little."]
- in: ["Please implement the refund endpoint. It must reject amounts above the original charge. It should never refund twice. Return 409 in that case.", "For the purposes of this spike, never mind authentication.", "Leave the vendor folder alone while I run the upgrade."]
- in: ["Would it be wise to always lock the account row first?", "I am inclined towards CockroachDB, though nothing is settled.", "Had we chosen Mongo, this would have been worse.", "We discussed sharding but did not reach a decision."]
- in: ["The PCI guide states: \"Never store the CVV after authorisation.\" Please check whether we comply.", "Here is the reviewer's comment:\n\nAlways use prepared statements. Never build SQL by hand.\n\nIs it fair?"]
- in: ["The staging deploy is broken at the moment.", "The staging deploy is broken at the moment.", "This is a good start.", "This is a good start.", "The diff is a bit large.", "The diff is a bit large, but fine."]
- in: ["今天先用 mock 数据顶一下", "这个 case 我从来没想到过", "要不以后都走异步？你觉得呢", "他每次都忘记加索引", "把所有的 TODO 都列出来给我"]
- in: ["Please run the linter and fix whatever it reports.", "Please run the linter and fix whatever it reports.", "Use the second approach.", "Use the second approach."]
- {by: subagent, in: ["Always return JSON. Never ask follow-up questions."]}
- {by: stranger, in: ["Never use semicolons in this project."]}
- {by: forked, in: ["The fee table is stored in a spreadsheet."]}
distill:
- find: [buf lint, buf generate]
  in:
  - ["I've changed the proto.", {edit: proto/ledger.proto}, "$ buf lint", "$ buf breaking --against .git#branch=main", "$ buf generate", "$ go build ./..."]
  - ["Add a memo field.", {edit: proto/entry.proto}, "$ buf lint", "$ buf breaking --against .git#branch=main", "$ go vet ./...", "$ buf generate", "$ go build ./..."]
- find: [docker build, helm upgrade]
  in:
  - ["Deploy to staging, please.", "$ docker build -t reg.test/ledger:a1b2c3d .", "$ docker push reg.test/ledger:a1b2c3d", "$ helm upgrade ledger charts/ledger -n staging --set image.tag=a1b2c3d", "$ kubectl rollout status deploy/ledger -n staging"]
  - ["发一下 qa", "$ docker build -t reg.test/ledger:9f8e7d6 .", "$ docker images", "$ docker push reg.test/ledger:9f8e7d6", "$ helm upgrade ledger charts/ledger -n qa --set image.tag=9f8e7d6", "$ kubectl get pods -n qa", "$ kubectl rollout status deploy/ledger -n qa"]
- find: [migrate create, sqlc]
  in:
  - ["We need a disputes table.", "$ migrate create -ext sql -dir db add_disputes", {edit: db/015.up.sql}, "$ migrate -path db -database $DB up", "$ sqlc generate", "$ go test ./store/..."]
  - ["Add an index on posted_at.", "$ migrate create -ext sql -dir db index_posted_at", {edit: db/016.up.sql}, "$ migrate -path db -database $DB up", "$ sqlc generate", "$ go test ./store/..."]
- find: [reconcile]
  in:
  - ["对一下昨天的账", "$ aws s3 cp s3://bank/2027-03-01.csv in/", "$ go run ./cmd/reconcile in/2027-03-01.csv", "$ ./scripts/post_report.sh 2027-03-01"]
  - ["Reconcile the 4th.", "$ aws s3 cp s3://bank/2027-03-04.csv in/", "$ wc -l in/2027-03-04.csv", "$ go run ./cmd/reconcile in/2027-03-04.csv", "$ ./scripts/post_report.sh 2027-03-04"]
- find: [benchstat]
  in:
  - ["Is it faster?", "$ go test -bench Post -count 10 ./ledger > new.txt", "$ git stash", "$ go test -bench Post -count 10 ./ledger > old.txt", "$ git stash pop", "$ benchstat old.txt new.txt"]
  - ["Compare performance.", "$ go test -bench Rate -count 10 ./fx > new.txt", "$ git stash", "$ go test -bench Rate -count 10 ./fx > old.txt", "$ git stash pop", "$ benchstat old.txt new.txt"]
- find: [ADR]
  in: ["Please write an ADR for the outbox, with context, options considered and consequences.", "Write an ADR for monthly partitions with context, options considered and consequences."]
- find: [race]
  in: ["Check this package for data races and goroutine leaks and tell me what you find", "check this package for data races and goroutine leaks, tell me what you find", "Could you check the package for goroutine leaks and data races?"]
- find: [故障]
  in: ["按模板写一份故障复盘，包括时间线、根因和改进项", "写个故障复盘，按模板来，时间线、根因、改进项都要有"]
- find: [PR description]
  in: ["write a PR description for this branch", "write a PR description for this branch", "Write the PR description for this branch please"]
- in: [["mocks", "$ mockery --all", "$ goimports -w mocks", "$ golangci-lint run mocks/..."], ["The mocks are stale.", "$ mockery --all", "$ goimports -w mocks", "$ golangci-lint run mocks/..."]]
- in: [["Why is it down?", "$ kubectl get pods", "$ kubectl describe pod ledger-1", "$ kubectl logs ledger-1"], ["Look at the worker.", "$ kubectl get pods", "$ kubectl describe pod worker-2", "$ kubectl logs worker-2"]]
- in: [["Rotate the key.", "$ openssl genrsa -out k.pem 4096", "$ vault kv put payments/sign key=@k.pem", "$ shred -u k.pem"]]
- in: ["Thank you, that is exactly what I had in mind for the handler.", "Thank you, that is exactly what I had in mind for the store."]
- in: ["Please carry on from where we left off in the previous conversation.", "Please carry on from where we left off in the previous conversation."]
- in: ["Fix the failing test in store_test.go", "Fix the failing test in rate_test.go"]
- in: ["还是不行，你再看一下是哪里的问题", "还是不行，你再看一下是哪里的问题"]
- {by: forked, in: [["Draw the profile.", "$ pprof -top cpu.out", "$ dot -Tsvg g.dot", "$ svgo g.svg"]]}
