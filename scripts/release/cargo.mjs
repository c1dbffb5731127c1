// Runs cargo and puts the library that it made where the loader looks.
import { spawnSync } from 'node:child_process'
import { copyFileSync, mkdirSync, renameSync } from 'node:fs'
import { dirname } from 'node:path'
import { binaryPath } from '../../src/host/native.mjs'
import { checkout } from '../toolchain.mjs'

/**
 * @param {string} platform
 * @param {string[]} args cargo's subcommand and its options
 * @param {NodeJS.ProcessEnv} [env]
 */
export function buildAddon(platform, args, env = process.env) {
  const library = compile(args, platform.endsWith('-musl') ? linkMuslDynamically(env) : env)
  const binary = binaryPath(platform)
  mkdirSync(dirname(binary), { recursive: true })
  // Writing over a library in place would crash a host that has it loaded.
  const draft = `${binary}.${process.pid}`
  copyFileSync(library, draft)
  renameSync(draft, binary)
}

/**
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} env
 * @returns {string} the path of the shared library, as cargo reports it
 */
function compile(args, env) {
  const common = ['--locked', '--message-format=json-render-diagnostics']
  const { error, status, stdout } = spawnSync('cargo', [...args, ...common], {
    cwd: checkout,
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
    encoding: 'utf8',
    maxBuffer: Infinity,
  })
  if (error) throw new Error(`cannot run cargo (${error.message}); install Rust from https://rustup.rs`)
  if (status !== 0) throw new Error(`cargo ${args.join(' ')} failed`)
  const library = stdout
    .split('\n')
    .filter((line) => line.startsWith('{'))
    .map((line) => JSON.parse(line))
    .filter((message) => message.reason === 'compiler-artifact' && message.target.name === 'dsh_prompter')
    .flatMap((artifact) => artifact.filenames)
    .find((file) => /\.(so|dylib|dll)$/.test(file))
  if (!library) throw new Error(`cargo ${args.join(' ')} made no shared library`)
  return library
}

/**
 * Rust links musl statically by default, and then makes no shared library.
 * @param {NodeJS.ProcessEnv} env
 */
function linkMuslDynamically(env) {
  return { ...env, RUSTFLAGS: `${env.RUSTFLAGS ?? ''} -C target-feature=-crt-static`.trim() }
}
