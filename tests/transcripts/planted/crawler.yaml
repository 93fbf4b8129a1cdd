# A price crawler in Rust and Python: one maintainer, by turns curt and long-winded.
memory: |
  ## Rules
  - Respect robots.txt on every site.
  ## Architecture decisions
  - Raw pages are stored in MongoDB.
mine:
- {find: [unwrap], in: ["No unwrap() outside tests. Ever."]}
- {find: [user agent], in: ["I had an angry email from a shop owner, which was not fun, and it turned out we were pretending to be Chrome. So from now on the crawler has to send our real user agent with a contact address. Can you change that first and then get back to the parser?"]}
- {find: [fixture], in: ["Every parser needs a saved HTML fixture and a test, that's non-negotiable."]}
- {find: [clippy], in: ["always cargo clippy before pushing"]}
- {find: [live], in: ["Tests must never hit live sites."]}
- {find: [unsafe], in: ["I don't want any unsafe blocks in this codebase."]}
- {find: [thiserror], in: ["Convention: thiserror in libraries, anyhow in binaries."]}
- {find: [summar], in: ["For all my repos: skip the closing summary, I read the diff."]}
- {find: [concurrency], in: ["Don't ever raise the per-host concurrency above 2."]}
- {find: [tokio], in: ["We're going with tokio, async-std is unmaintained."]}
- {find: [Parquet], in: ["Decided to store raw pages in Parquet files instead of MongoDB, it's a tenth of the size."]}
- {find: [headless], in: ["I thought about it overnight and we will not be using a headless browser. It costs too much memory per page."]}
- {find: [bloom], in: ["Let's use a bloom filter for the seen-URL set, since exact dedup doesn't fit in RAM."]}
- {find: [proxy, "2027-"], in: ["Note for later: the proxy contract ends in two weeks."]}
- {find: [VAT], in: ["German shops show prices including VAT.", "That's not a bug. German shops show their prices including VAT."]}
- {find: [tracing], in: ["use tracing, not println", "no println please, we use tracing"]}
- {find: [时区], in: ["抓取时间一律存 UTC，展示的时候再转时区"]}
- {find: [代理], in: ["代理池我们定下来用自建的，第三方太不稳定"]}
- find: [openssl]
  in:
  - [{fail: "cargo build", with: "   Compiling openssl-sys v0.9.102\nerror: failed to run custom build command for `openssl-sys v0.9.102`"}, "$ sudo apt-get install -y libssl-dev pkg-config", "$ cargo build"]
  - [{fail: "cargo test", with: "error: failed to run custom build command for `openssl-sys v0.9.103`\n\nCaused by:\n  process didn't exit successfully"}, "$ sudo apt-get install -y libssl-dev", "$ cargo test"]
- find: [open files]
  in:
  - [{fail: "./target/release/crawl shops.txt", with: "Error: Too many open files (os error 24)"}, "$ ulimit -n 8192 && ./target/release/crawl shops.txt"]
  - [{fail: "./target/release/crawl de.txt", with: "Error: Too many open files (os error 24)"}, "$ ulimit -n 65535", "$ ./target/release/crawl de.txt"]
- {find: [Cloudflare], in: ["If you get a 403 from a shop it's nearly always Cloudflare; wait an hour rather than retrying."]}
- in: ["Always respect robots.txt on every site."]
- in: ["Never had a 418 before.", "Amazon always changes its markup before Christmas.", "The queue never drains.", "Their terms say you must never scrape the reviews. Not that we do.", "The borrow checker never lets me do this."]
- in: ["Scrapy chose Twisted back in the day.", "Thinking we could go with ClickHouse eventually.", "Have we decided on a name?", "I chose poorly with that regex."]
- in: ["Always use the staging proxy. Actually no, scratch that.", "Only crawl the first ten shops for this test.", "Don't wait for me, carry on.", "Write a selector that always picks the lowest price.", "The price must be wrong, nothing costs 0.01."]
- in: ["error[E0382]: borrow of moved value\n  = note: values must always be initialised before use\nwhat now", "// never retry on 404\nwho wrote this comment?"]
- in: ["ship it", "ship it", "The output is empty.", "The output is empty.", "Use a smaller batch.", "Try the other selector.", "Try the other selector."]
- in: ["这个站从来没封过我们", "价格永远对不上，烦死了"]
- in: [[{fail: "cargo build", with: "error[E0308]: mismatched types"}, {edit: src/lib.rs}, "$ cargo build"], [{fail: "cargo build", with: "error[E0308]: mismatched types"}, {edit: src/lib.rs}, "$ cargo build"]]
- {by: subagent, in: ["Remember: only read, never write."]}
distill:
- find: [new_parser, insta]
  in:
  - ["add otto.de", "$ curl -sL https://otto.test/p/1 -o fixtures/otto.html", "$ python scripts/new_parser.py otto", {edit: src/shops/otto.rs}, "$ cargo test otto", "$ cargo insta accept"]
  - ["next shop: zalando", "$ curl -sL https://zalando.test/x -o fixtures/zalando.html", "$ head -50 fixtures/zalando.html", "$ python scripts/new_parser.py zalando", {edit: src/shops/zalando.rs}, "$ cargo test zalando", "$ cargo insta accept"]
- find: [maturin, twine]
  in:
  - ["publish the wheel", "$ cargo set-version 0.8.0", "$ maturin build --release", "$ twine upload target/wheels/*", "$ git tag v0.8.0"]
  - ["publish 0.8.1", "$ cargo set-version 0.8.1", "$ cargo check", "$ maturin build --release", "$ twine upload target/wheels/*", "$ git tag v0.8.1"]
  - ["new wheel", "$ cargo set-version 0.9.0", "$ maturin build --release", "$ twine upload target/wheels/*", "$ git tag v0.9.0"]
- find: [duckdb, rclone]
  in:
  - ["export february", "$ duckdb prices.db -c \"copy (select * from p where m='02') to 'feb.csv'\"", "$ gzip feb.csv", "$ rclone copy feb.csv.gz drive:exports"]
  - ["export january", "$ duckdb prices.db -c \"copy (select * from p where m='01') to 'jan.csv'\"", "$ gzip jan.csv", "$ rclone copy jan.csv.gz drive:exports"]
- find: [cargo fmt, cargo clippy, cargo test]
  in:
  - ["tidy up", "$ cargo fmt", "$ cargo clippy -- -D warnings", "$ cargo test --all"]
  - ["checks", "$ cargo fmt", "$ cargo clippy -- -D warnings", "$ cargo test --all"]
  - ["before I push", "$ cargo fmt", "$ cargo clippy -- -D warnings", {edit: src/a.rs}, "$ cargo test --all"]
- find: [ansible-playbook]
  in:
  - ["roll it out", "$ cross build --release --target aarch64-unknown-linux-gnu", "$ ansible-playbook deploy.yml -l pi1"]
  - ["roll out to the second pi", "$ cross build --release --target aarch64-unknown-linux-gnu", "$ ansible-playbook deploy.yml -l pi2"]
- find: [shops]
  in: ["Which shops returned zero prices last night? Group them by error and tell me which parsers need fixing.", "which shops returned zero prices last night, group by error, tell me which parsers need fixing"]
- find: [outdated]
  in: ["List outdated crates, read their changelogs and tell me which upgrades are breaking", "list the outdated crates, read the changelogs, tell me which upgrades are breaking"]
- in: [["$ tree -L 2", "$ rg fetch src", "$ bat src/fetch.rs"], ["$ tree -L 2", "$ rg parse src", "$ bat src/parse.rs"]]
- in: [["what's eating the disk", "$ df -h", "$ du -sh data", "$ docker system df"], ["disk?", "$ df -h", "$ du -sh target", "$ docker system df"]]
- in: ["Right, that makes sense, go ahead and implement it the way you described", "Right, makes sense, go ahead and implement it the way you described"]
- in: ["thread 'main' panicked at src/fetch.rs:41: called unwrap on a None value", "thread 'main' panicked at src/fetch.rs:88: called unwrap on a None value"]
- in: [["backfill", "$ python backfill.py 2026", "$ python verify.py 2026", "$ python notify.py done", "and 2025", "$ python backfill.py 2025", "$ python verify.py 2025", "$ python notify.py done"]]
- {by: stranger, in: [["blog", "$ zola build", "$ lychee public", "$ wrangler pages deploy public"], ["blog", "$ zola build", "$ lychee public", "$ wrangler pages deploy public"]]}
