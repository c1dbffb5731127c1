// Packs what is already built, in two shapes: one tarball that holds every binary, and a set for a registry.
import { execSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { binaryPath } from '../../src/host/native.mjs'
import { checkout } from '../toolchain.mjs'

const BINARIES = 'npm/*/*.node'

/** @typedef {{ name: string, version: string, files: string[] } & Record<string, unknown>} Manifest */

/**
 * Writes the self-contained tarball into `out` and the registry's packages into `out/registry`.
 * @param {string} out
 * @param {string[]} platforms
 */
export function packRelease(out, platforms) {
  const unbuilt = platforms.filter((platform) => !existsSync(binaryPath(platform)))
  if (unbuilt.length > 0) throw new Error(`no binary for ${unbuilt.join(', ')}; run \`npm run release\``)

  const { scripts: _scripts, devDependencies: _devDependencies, ...main } = readManifest(checkout)
  const { version, license, repository } = main
  const registry = join(out, 'registry')
  rmSync(out, { recursive: true, force: true })
  mkdirSync(registry, { recursive: true })

  const sources = main.files.filter((pattern) => pattern !== BINARIES)
  const paths = ['README.md', 'LICENSE', ...sources.map((pattern) => pattern.replace(/\*.*/, ''))]
  const content = Object.fromEntries(paths.map((path) => [path, join(checkout, path)]))
  const binaries = Object.fromEntries(
    platforms.map((name) => [`npm/${name}/${basename(binaryPath(name))}`, binaryPath(name)]),
  )
  pack(out, main, { ...content, ...binaries })

  // Only the registry's copy names the platform packages: pnpm 12 and `npm ci` fail on any that is not published.
  /** @type {Record<string, string>} */
  const optionalDependencies = {}
  for (const platform of platforms) {
    const manifest = { ...readManifest(join(checkout, 'npm', platform)), version, license, repository }
    pack(registry, manifest, { LICENSE: content.LICENSE, [manifest.files[0]]: binaryPath(platform) })
    optionalDependencies[manifest.name] = version
  }
  pack(registry, { ...main, files: sources, optionalDependencies }, content)
}

/**
 * @param {string} folder
 * @returns {Manifest}
 */
function readManifest(folder) {
  return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
}

/**
 * Lays a package out in a scratch folder and lets npm choose from it by the manifest's `files`.
 * @param {string} destination
 * @param {Manifest} manifest
 * @param {Record<string, string>} content the source of each path in the package
 */
function pack(destination, manifest, content) {
  const stage = mkdtempSync(join(tmpdir(), 'dsh-prompter-pack-'))
  try {
    for (const [path, source] of Object.entries(content)) cpSync(source, join(stage, path), { recursive: true })
    writeFileSync(join(stage, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`)
    const [{ filename }] = JSON.parse(execSync('npm pack --json', { cwd: stage, encoding: 'utf8' }))
    cpSync(join(stage, filename), join(destination, filename))
  } finally {
    rmSync(stage, { recursive: true, force: true })
  }
}
