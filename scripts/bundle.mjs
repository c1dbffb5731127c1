// Bundles both halves of the plugin into dist/.
import { readFileSync, writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'

const root = new URL('..', import.meta.url)
const { name } = JSON.parse(readFileSync(new URL('package.json', root), 'utf8'))

/** @type {import('esbuild').BuildOptions} */
const common = { absWorkingDir: fileURLToPath(root), bundle: true, charset: 'utf8', logLevel: 'warning' }

// Node loads one module three times faster than it does the thirty-odd that this is made of. The bundle sits as deep
// in the package as src/host/ does, so that the loader's relative paths hold in both.
await build({
  ...common,
  entryPoints: ['src/host/plugin.mjs'],
  outfile: 'dist/host/plugin.mjs',
  format: 'esm',
  platform: 'node',
})

// In the wrapping that the host's page loads plugins from.
await build({
  ...common,
  entryPoints: ['src/client/index.tsx'],
  outfile: 'dist/client.js',
  format: 'cjs',
  target: 'es2022',
  loader: { '.css': 'text' },
  // The page supplies these two. Requiring anything that it lacks would blank the whole UI.
  external: ['react', 'react/jsx-runtime'],
  banner: {
    js: `window.__ModuleLoader__.load({ id: ${JSON.stringify(name)}, factory(require) { const module = {};`,
  },
  footer: { js: 'return module.exports } })' },
})

// client.js is a classic script, whatever the package's own `type`.
writeFileSync(new URL('dist/package.json', root), '{ "type": "commonjs" }\n')
