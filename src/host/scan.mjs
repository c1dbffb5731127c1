// Runs the core's scans for instruction files, on the local disk or through the host's filesystem provider.
import { resolve } from 'node:path'
import { answerAll, remoteFiles } from './adapter/files.mjs'
import { decode, encode } from './json.mjs'

/** @import { InstructionsService } from '../../index.js' */
/** @import { Engine } from '../binding/index.js' */
/** @import { FileReader } from './adapter/files.mjs' */
/** @import { Prompter } from './prompter.mjs' */

/** How long one scan waits for a filesystem provider. What has not come by then counts as unreadable. */
const PROVIDER_TIMEOUT_MS = 20_000

/**
 * @template {FileReader} Reader
 * @param {Reader} scan
 * @param {unknown} provider as {@link remoteFiles} gives it
 */
export async function runScan(scan, provider) {
  /** @type {AbortSignal | undefined} */
  let signal
  for (;;) {
    const questions = decode(await scan.run(provider !== undefined))
    if (questions.length === 0) return scan
    signal ??= AbortSignal.timeout(PROVIDER_TIMEOUT_MS)
    await answerAll(provider, scan, questions, signal)
  }
}

/**
 * Discovery with no conversation, for other plugins.
 * @param {Prompter} prompter
 * @returns {InstructionsService}
 */
export function instructionsService({ ctx, engine, native }) {
  /** @type {(engine: Engine, workspace: string, touched: string[]) => ReturnType<InstructionsService['preview']>} */
  async function look(engine, workspace, touched) {
    const folder = workspace.startsWith('~') ? workspace : resolve(workspace)
    const trial = await runScan(native.Trial.inWorkspace(engine, folder, touched), remoteFiles(ctx))
    return decode(trial.files())
  }
  return {
    preview: (workspace, draft) => look(draft ? engine.withSettings(encode(draft)) : engine, workspace, []),
    discover: (workspace, { touched = [] } = {}) => look(engine, workspace, touched),
  }
}
