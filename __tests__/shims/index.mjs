// Makes the one host that can be installed behave, towards the plugin, as newer ones do. See docs/hosts.md.

const V015 = ['eventAt', 'format3', 'systemMessage', 'splitPersona', 'ptcNames', 'lateAdmission', 'fetchRoutes']
const V017 = [...V015, 'format4', 'literalSections']
const TOOLS = ['toollessAssembly', 'conditionalTools', 'noPresentAs']
const V022 = [...V017, ...TOOLS, 'rereadContexts', 'workingDirectory', 'switchCompaction']
const V023 = [...V022, 'admittedSections']

/** The changes that stand for each version, by their names in `plugin.mjs`. */
export const HOSTS = { '0.1.5': V015, '0.1.7': V017, '0.2.2': V022, '0.2.3': V023 }

/** The lab's `patch` rows for a host with these changes. */
export function shim(changes) {
  const row = { id: 'host-shim', name: new URL('plugin.mjs', import.meta.url).href, config: { changes } }
  // This invariant reads `assembly.tools` from inside the waterfall.
  const off = changes.includes('toollessAssembly') ? [{ id: 'lab-invariant-system-prompt', disabled: true }] : []
  return [{ insert: [row] }, { id: 'prompter', inject: ['hostShim'] }, ...off]
}
