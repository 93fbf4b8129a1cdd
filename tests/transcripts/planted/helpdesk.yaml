# A support tool in Elixir: a wordy product engineer, and a colleague who writes Chinese.
memory: |
  ## Rules
  - Run mix format before committing.
assets:
  commands/triage.md: |
    ---
    description: Triage new bug reports
    ---
    Read the new bug reports, label each by severity and area, and flag duplicates.
mine:
- {find: [tenant], in: ["I had a scare this morning, a query leaked another customer's tickets in dev. So please, every query must be scoped by tenant id, without exception. Right, back to the inbox view."]}
- {find: [String.to_atom], in: ["Also, and I should have said this earlier, never call String.to_atom on user input."]}
- {find: [typespec], in: ["Going forward I'd like a typespec on every public function."]}
- {find: [Repo], in: ["LiveViews should never talk to the Repo directly, they go through a context."]}
- {find: [gettext], in: ["Remember to always wrap visible strings in gettext."]}
- {find: [Process.sleep], in: ["I've told you this before, don't use Process.sleep in tests."]}
- {find: [concurrently], in: ["Our rule for big tables is that indexes are created concurrently."]}
- {find: [Oban], in: ["So after reading around a bit I've decided we'll use Oban for background work, mainly because it only needs Postgres."]}
- {find: [Postmark], in: ["We agreed today to send mail through Postmark instead of SES."]}
- {find: [full-text], in: ["We're going to stick with Postgres full-text search, a separate engine is more than we can run."]}
- {find: [SLA], in: ["Something to remember: SLA timers only count business hours."]}
- {find: [Attachments], in: ["Attachments are limited to 25 MB.", "That's expected, attachments are limited to 25 MB."]}
- {find: [工单], in: ["工单不能物理删除，只能归档，这是合规要求"]}
- {find: [模板], in: ["以后改邮件模板都要先发给我看一眼"]}
- {find: [客服], in: ["客服分配最终决定用轮询，简单好解释"]}
- find: [lock]
  in:
  - [{fail: "mix test", with: "Unchecked dependencies for environment test:\n* oban (Hex package)\n  lock mismatch: the dependency is out of date\n** (Mix) Can't continue due to errors on dependencies"}, "$ mix deps.get", "$ mix test"]
  - [{fail: "mix phx.server", with: "Unchecked dependencies for environment dev:\n* swoosh (Hex package)\n  lock mismatch: the dependency is out of date\n** (Mix) Can't continue due to errors on dependencies"}, "$ mix deps.get", "$ mix phx.server"]
- in: ["Always run mix format before committing."]
- in: ["Funny, I never thought of doing it with a stream.", "Agents always have thirty tabs open, you should see it.", "Zendesk chose to make that a paid feature.", "I can never tell which process crashed.", "We talked about dropping the API but didn't decide anything."]
- in: ["Don't commit this, it's only an experiment.", "I need the macro picker to always open under the cursor, at the moment it jumps.", "A customer wrote: \"Never email me again.\" How do we unsubscribe them?", "Whenever I reload, the draft disappears.", "Let's go with the shorter label."]
- in: ["That all makes sense to me.", "That all makes sense to me.", "The inbox feels sluggish today.", "The inbox feels sluggish today.", "客户总是重复提交", "我还没想好怎么分组", "这个先别合并"]
distill:
- find: [ecto.gen.migration, ecto.rollback]
  in:
  - ["Tickets need a priority, I think.", "$ mix ecto.gen.migration add_priority", {edit: priv/m1.exs}, "$ mix ecto.migrate", "$ mix ecto.rollback", "$ mix ecto.dump"]
  - ["加个标签表", "$ mix ecto.gen.migration create_tags", {edit: priv/m2.exs}, "$ mix ecto.migrate", "$ mix test", "$ mix ecto.rollback", "$ mix ecto.dump"]
- find: [fly deploy]
  in:
  - ["Let's get this onto staging.", "$ mix assets.deploy", "$ fly deploy -a desk-staging", "$ fly ssh console -a desk-staging -C 'bin/migrate'", "$ fly status -a desk-staging"]
  - ["Happy with that, production please.", "$ mix assets.deploy", "$ fly deploy -a desk-prod", "$ fly logs -a desk-prod", "$ fly ssh console -a desk-prod -C 'bin/migrate'", "$ fly status -a desk-prod"]
- find: [gettext.extract]
  in:
  - ["Translations next.", "$ mix gettext.extract", "$ mix gettext.merge priv/gettext --locale de", "$ tx push -s"]
  - ["French too.", "$ mix gettext.extract", "$ mix gettext.merge priv/gettext --locale fr", "$ tx push -s"]
- find: [credo, dialyzer]
  in:
  - ["Give it the once-over.", "$ mix format", "$ mix credo --strict", "$ mix dialyzer", "$ mix test"]
  - ["Ready for review?", "$ mix format", "$ mix credo --strict", {edit: lib/a.ex}, "$ mix dialyzer", "$ mix test"]
- find: [git fetch, rebase]
  in:
  - ["Bring my branch up to date.", "$ git fetch origin", "$ git rebase origin/main", "$ mix test", "$ git push --force-with-lease origin macros"]
  - ["Main has moved on.", "$ git fetch origin", "$ git rebase origin/main", "$ mix test", "$ git push --force-with-lease origin sla"]
- find: [help centre]
  in: ["When you have a moment, could you draft a help centre article for the macros feature, with numbered steps and no jargon?", "Could you draft a help centre article for the snooze feature, with numbered steps and no jargon?"]
- find: [flaky]
  in: ["I'd like you to run the suite ten times and report any flaky tests with their seeds.", "I'd like you to run the test suite ten times and report flaky tests along with their seeds."]
- find: [满意度]
  in: ["汇总上周的满意度评价，把差评按原因归类", "把上周的满意度评价汇总一下，差评按原因归类"]
- in: ["Read the new bug reports, label each by severity and area, and flag any duplicates.", "Please read the new bug reports, label them by severity and area and flag duplicates."]
- in: ["Right, I'm off to lunch, carry on without me and leave a note.", "Right, off to lunch, carry on without me and leave a note."]
- in: ["Hmm, that still gives the same error message as it did before.", "Hmm, still gives the same error message as before."]
- in: ["Let me think about that overnight and get back to you tomorrow.", "Let me think about that overnight and get back to you tomorrow."]
- in: ["辛苦了，今天先到这里，明天再继续处理剩下的", "辛苦了，今天先到这里，明天再继续处理剩下的"]
- in: [["$ gh issue list", "$ gh issue view 12", "$ gh pr list"], ["$ gh issue list", "$ gh issue view 31", "$ gh pr list"]]
- {by: stranger, in: [["$ jekyll build", "$ htmlproofer _site", "$ surge _site"], ["$ jekyll build", "$ htmlproofer _site", "$ surge _site"]]}
