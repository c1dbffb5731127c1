# The settings of dsh-prompter. They lie over the `prompter` row, and have the shape of its `config`.
drop:
- tool:ralph
prompts:
- title: 风格
  text: |-
    Run the formatter before you finish.
    提交信息用中文。
  trigger: always
  paths:
  - "*.rs"
- text: Say which tests you ran.
  every: 3
pins:
  limit: 20
roles:
  presets:
  - standard
  tools:
    web_search: both
