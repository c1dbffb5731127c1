import { PLATFORM, VERSION } from './native.mjs'

/**
 * @param {import('./prompter.mjs').Prompter} _prompter
 * @param {import('./adapter/dsh.js').Agent} _agent
 */
export async function doctor(_prompter, _agent) {
  return `dsh-prompter ${VERSION} on ${PLATFORM}`
}
