// Cross-compiles the release binaries with zig as the linker, from a pinned toolchain that it installs under target/.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { delimiter, join, resolve } from 'node:path'
import { announce, checkout, run } from '../toolchain.mjs'
import { buildAddon } from './cargo.mjs'
import { PLATFORMS } from './platforms.mjs'

const RUST = '1.94.0'
const CONDA_PACKAGES = [
  `rust=${RUST}`,
  `rust-src=${RUST}`,
  ...Object.values(PLATFORMS).flatMap(({ triple, buildStd }) => (buildStd ? [] : `rust-std-${triple}=${RUST}`)),
  'python=3.12',
  'pip',
]
const PYPI_PACKAGES = ['ziglang==0.15.2', 'cargo-zigbuild==0.24.1']

const home = resolve(checkout, process.env.CARGO_TARGET_DIR ?? 'target', 'cross')
export const toolchain = join(home, 'toolchain')
const libnode = join(toolchain, 'libnode')

/** @param {string} platform */
export function crossBuild(platform) {
  const { triple, glibc, buildStd } = PLATFORMS[platform]
  installToolchain()
  const target = glibc ? `${triple}.${glibc}` : triple
  const std = buildStd ? ['-Zbuild-std=std,panic_unwind'] : []
  buildAddon(platform, ['zigbuild', '--release', '--target', target, ...std], {
    ...process.env,
    PATH: join(toolchain, 'bin') + delimiter + process.env.PATH,
    CARGO_TARGET_DIR: home,
    LIBNODE_PATH: libnode,
    // Unlocks -Zbuild-std. Set for every target, because a change of it recompiles the macros that they all share.
    RUSTC_BOOTSTRAP: '1',
  })
}

export function installToolchain() {
  const receipt = join(toolchain, 'installed')
  const wanted = [...CONDA_PACKAGES, ...PYPI_PACKAGES].join('\n')
  if (existsSync(receipt) && readFileSync(receipt, 'utf8') === wanted) return

  announce(`Installing the cross toolchain into ${toolchain}`)
  rmSync(toolchain, { recursive: true, force: true })
  run(['micromamba', 'create', '-q', '-y', '-p', toolchain, '-c', 'conda-forge', ...CONDA_PACKAGES], {
    missing: 'Cross builds take their toolchain from conda-forge. Put micromamba on PATH and try again.',
  })
  run([join(toolchain, 'bin/python'), '-m', 'pip', 'install', '-q', '--no-compile', ...PYPI_PACKAGES])
  // napi insists on linking libnode for MinGW, though it looks up every symbol at run time. Empty archives will do.
  mkdirSync(libnode)
  for (const name of ['libnode.dll', 'libnode.a', 'libnode.dll.a']) writeFileSync(join(libnode, name), '!<arch>\n')
  writeFileSync(receipt, wanted)
}
