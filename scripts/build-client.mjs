// Bundles src/client/ into dist/client.js, in the wrapping that the host's page loads plugins from.
import { readFileSync, writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'

const root = new URL('..', import.meta.url)
const { name } = JSON.parse(readFileSync(new URL('package.json', root), 'utf8'))

await build({
  absWorkingDir: fileURLToPath(root),
  entryPoints: ['src/client/index.tsx'],
  outfile: 'dist/client.js',
  bundle: true,
  format: 'cjs',
  target: 'es2022',
  charset: 'utf8',
  loader: { '.css': 'text' },
  // The page supplies these two. Requiring anything that it lacks would blank the whole UI.
  external: ['react', 'react/jsx-runtime'],
  banner: {
    js: `window.__ModuleLoader__.load({ id: ${JSON.stringify(name)}, factory(require) { const module = {};`,
  },
  footer: { js: 'return module.exports } })' },
  logLevel: 'warning',
})

// The bundle is a classic script, whatever the package's own `type`.
writeFileSync(new URL('dist/package.json', root), '{ "type": "commonjs" }\n')
