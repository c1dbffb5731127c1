// The plugin as the host loads it. `#host` is src/host/plugin.mjs, bundled.
import { checkRow, mountRow, NAME } from '#host'

/** @type {typeof import('./index.js').name} */
export const name = NAME

/** @type {typeof import('./index.js').inject} */
export const inject = ['systemPrompt']

/** @type {typeof import('./index.js').Config} */
export const Config = {
  '~standard': {
    version: 1,
    vendor: 'dsh-prompter',
    validate(value) {
      const issues = checkRow(value)
      return issues.length > 0 ? { issues } : { value: /** @type {import('./index.js').Config} */ (value ?? {}) }
    },
  },
}

/** @type {typeof import('./index.js').apply} */
export function apply(ctx, config) {
  return mountRow(/** @type {import('./src/host/adapter/dsh.js').Context} */ (ctx), config)
}
