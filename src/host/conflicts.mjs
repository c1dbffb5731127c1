// Notices a plugin that this one replaces, and tells the user to remove it.
import { warn } from './warn.mjs'

/** @import { Context } from './adapter/dsh.js' */
/** @import { Prompter } from './prompter.mjs' */
/** @import { Feature } from './types.js' */

/** @typedef {{ disabled: boolean, options: { name: string } }} Entry */

/** By package: what goes wrong while it stays. */
export const REPLACED = {
  '@morlay/dsh-prompt-reminder': {
    en: 'it takes the sections first, and loses them at a compaction',
    zh: '它会抢先取走提示词段落，并在压缩后将其丢失',
  },
  'dsh-plugin-pinboard': {
    en: 'it keeps /pin and pin_add, and our pins are off',
    zh: '/pin 和 pin_add 仍由它提供，本插件的便签保持关闭',
  },
  'dsh-prompt-injector': {
    en: 'a prompt that is set in both is sent twice',
    zh: '两边都配置的提示词会被发送两次',
  },
  '@sidleo3/agent-instructions-plus': {
    en: 'a preset that is listed in both gets its instruction files twice',
    zh: '两边都启用的预设会收到两份指令文件',
  },
  'dsh-warm-minimal': {
    en: 'a preset that is listed in both is bootstrapped and narrowed twice',
    zh: '两边都启用的预设会被重复预热和收窄',
  },
}

/**
 * Whether an enabled row names the package, one of its exports, or a path through its folder. The loader lists every
 * row before it starts any, so the answer does not depend on their order.
 * @param {Context} ctx
 * @param {keyof typeof REPLACED} name
 */
export function isMounted(ctx, name) {
  const folder = name.slice(name.indexOf('/') + 1)
  /** @type {Entry[]} */
  const entries = [...(ctx.get('loader')?.entries() ?? [])]
  return entries.some((entry) => entry.options.name.split(/[/\\]/).includes(folder) && !entry.disabled)
}

/**
 * @param {Prompter} prompter
 * @returns {Feature}
 */
export function mountConflicts({ ctx }) {
  const names = /** @type {(keyof typeof REPLACED)[]} */ (Object.keys(REPLACED))
  const problems = names.filter((name) => isMounted(ctx, name)).map(conflict)
  for (const { reason } of problems) warn(reason.en)
  return { problems: () => problems }
}

/** @param {keyof typeof REPLACED} name */
function conflict(name) {
  const { en, zh } = REPLACED[name]
  const command = `dsh plugin --profile <profile> remove ${name}`
  const reason = {
    en:
      `${name} is replaced by this plugin but still mounted, so ${en}. ` +
      `Delete any row for it from cordis.patch.yml, run \`${command}\`, and restart dsh.`,
    zh: `${name} 已被本插件取代，但仍在加载：${zh}。请删除 cordis.patch.yml 中它的行，运行 \`${command}\`，然后重启 dsh。`,
  }
  return { subject: name, reason }
}
