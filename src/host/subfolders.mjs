// The rules in subfolders where the model has not worked. Only a walk of the whole workspace finds them.
import { remoteFiles } from './adapter/files.mjs'
import { firstFolderOf } from './adapter/session.mjs'
import { decode } from './json.mjs'
import { runScan } from './scan.mjs'

/** @import { Session } from '../binding/index.js' */
/** @import { Agent } from './adapter/dsh.js' */
/** @import { Prompter } from './prompter.mjs' */

/**
 * A finished scan of the conversation's subfolders, for `Session.wholeReport`. If there are too many files to walk,
 * it has none of them, and `refused` says so.
 * @param {Prompter} prompter
 * @param {Agent} agent
 * @param {Session} copy of the conversation's own, ready for a report
 */
export async function scanSubfolders({ ctx, engine }, agent, copy) {
  const found = decode(await engine.findSubfolders(firstFolderOf(ctx, agent.session.header)))
  const folders = 'done' in found ? found.done : []
  const scan = await runScan(copy.scanOfSubfolders(folders), remoteFiles(ctx, agent))
  return { scan, refused: 'refused' in found ? found.refused : null }
}
