# Mounts the plugin. To configure it, add a `- id: prompter` row with `config:` to your profile's cordis.patch.yml.
- insert:
    - id: prompter
      name: dsh-prompter
