import type { Note } from '../../host/web/api'
import { useSay } from '../language'
import { Notice } from '../ui/Notice'
import type { EditorState } from './editor'
import { getAt, isSame } from './paths'

/** Settings that a running conversation keeps as they were, since changing them would break its cache. */
const FOR_NEW_CONVERSATIONS = ['demote', 'keep', 'roles.presets', 'roles.tools', 'roles.unknown', 'bootstrap'].map(
  (key) => key.split('.'),
)

const CONFLICT: Note = {
  en: 'The settings were changed elsewhere, so yours cannot be saved over them. Copy what you need, then reload.',
  zh: '设置已在别处被修改，你的修改不能覆盖它。请先复制需要保留的内容，再重新加载。',
}

function status({ stored, draft, dirty, refused, phase }: EditorState): Note {
  if (phase === 'saving') return { en: 'Saving…', zh: '正在保存…' }
  if (phase === 'saved') return { en: 'Saved.', zh: '已保存。' }
  if (refused.length > 0) {
    const keys = refused.map(({ subject }) => subject)
    return { en: `Not saved. Check ${keys.join(', ')}.`, zh: `未保存，请检查 ${keys.join('、')}。` }
  }
  if (!dirty) return { en: 'Edits stay a draft until you save.', zh: '修改在保存前只是草稿。' }
  if (FOR_NEW_CONVERSATIONS.some((path) => !isSame(getAt(draft, path), getAt(stored?.config, path)))) {
    return {
      en: 'Unsaved. Changes to tools, the bootstrap or what is kept apply to new conversations, so that caches hold.',
      zh: '尚未保存。对工具、预热或保留段落的修改只对新会话生效，以免破坏运行中会话的缓存。',
    }
  }
  return { en: 'Unsaved. Applies from the next step, with no restart.', zh: '尚未保存。保存后从下一步起生效，无需重启。' }
}

export function SaveBar({ state, onSave, onDiscard }: { state: EditorState; onSave(): void; onDiscard(): void }) {
  const say = useSay()
  const { dirty, phase, refused, error, stored } = state
  const canSave = dirty && phase === 'editing' && !stored?.broken
  return (
    <div className="dp-save-bar">
      {error && <Notice tone="error" note={error} />}
      {phase === 'conflict' && (
        <Notice tone="error" note={CONFLICT}>
          <button type="button" className="dp-button" onClick={onDiscard}>
            {say('Reload', '重新加载')}
          </button>
        </Notice>
      )}
      <div className="dp-line">
        <p className={`dp-grow ${refused.length > 0 ? 'dp-refusal' : 'dp-hint'}`} role="status">
          {phase !== 'conflict' && say(status(state))}
        </p>
        <button type="button" className="dp-button" disabled={!dirty || phase === 'saving'} onClick={onDiscard}>
          {say('Discard', '放弃修改')}
        </button>
        <button type="button" className="dp-button" data-primary disabled={!canSave} onClick={onSave}>
          {say('Save', '保存')}
        </button>
      </div>
    </div>
  )
}
