// Runs the core's scans for instruction files, on the local disk or through the host's filesystem provider.
import { resolve } from 'node:path'
import { answerAll, remoteFiles } from '../adapter/files.mjs'

/** @import { Scan } from '../../binding/index.js' */
/** @import { Agent, Context } from '../adapter/dsh.js' */
/** @import { Prompter } from '../prompter.mjs' */
/** @import { InstructionsService } from './service.js' */

/** How long one scan waits for a filesystem provider. What has not come by then counts as unreadable. */
const PROVIDER_TIMEOUT_MS = 20_000

/** @returns {[user: number | undefined, agentsHome: string | undefined]} */
export function surroundings() {
  return [process.getuid?.(), process.env.DSH_AGENTS_HOME]
}

/**
 * @param {Context} ctx
 * @param {Scan} scan
 * @param {Agent} [agent]
 */
export async function run(ctx, scan, agent) {
  const provider = remoteFiles(ctx, agent)
  /** @type {AbortSignal | undefined} */
  let signal
  for (let questions; (questions = await scan.run(provider !== undefined)).length > 0; ) {
    await answerAll(provider, scan, questions, (signal ??= AbortSignal.timeout(PROVIDER_TIMEOUT_MS)))
  }
  return scan
}

/**
 * Discovery with no conversation, for other plugins and for the settings page.
 * @param {Prompter} prompter
 * @returns {InstructionsService}
 */
export function instructionsService({ ctx, engine, native }) {
  /** @type {(workspace: string, draft: unknown, touched: string[]) => ReturnType<InstructionsService['preview']>} */
  async function look(workspace, draft, touched) {
    const folder = workspace.startsWith('~') ? workspace : resolve(workspace)
    return (await run(ctx, new native.Scan(engine, draft, folder, touched, ...surroundings()))).preview()
  }
  return {
    preview: (workspace, draft) => look(workspace, draft, []),
    discover: (workspace, { touched = [] } = {}) => look(workspace, undefined, touched),
  }
}
