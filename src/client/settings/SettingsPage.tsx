import { useEffect, useMemo, useRef, useState, useSyncExternalStore } from 'react'
import type { Problem } from '../../host/web/api'
import { useSay } from '../language'
import { Loaded } from '../ui/Loaded'
import { Problems } from '../ui/Problems'
import { Switch } from '../ui/Switch'
import { Tabs } from '../ui/Tabs'
import { type Editor, FormContext } from './editor'
import { FilesTab } from './files/FilesTab'
import { isWithin } from './paths'
import { PinsTab } from './pins/PinsTab'
import { PromptsTab } from './prompts/PromptsTab'
import { RolesTab } from './roles/RolesTab'
import { SaveBar } from './SaveBar'
import { SectionsTab } from './sections/SectionsTab'

/** Each tab, with the top-level settings that it edits. */
const TABS = {
  sections: { Tab: SectionsTab, en: 'System prompt', zh: '系统提示词', keys: ['demote', 'keep', 'drop', 'position'] },
  prompts: { Tab: PromptsTab, en: 'Prompts', zh: '提示词', keys: ['prompts', 'skipTrivial'] },
  pins: { Tab: PinsTab, en: 'Pins', zh: '置顶', keys: ['pins'] },
  files: { Tab: FilesTab, en: 'Instruction files', zh: '指令文件', keys: ['instructions'] },
  roles: { Tab: RolesTab, en: 'Roles and bootstrap', zh: '角色与预热', keys: ['roles', 'bootstrap'] },
}

type TabId = keyof typeof TABS

const TAB_IDS = Object.keys(TABS) as TabId[]

const tabOf = ({ subject }: Problem) => TAB_IDS.find((id) => TABS[id].keys.some((key) => isWithin(subject, [key])))

export function SettingsPage({ editor }: { editor: Editor }) {
  const say = useSay()
  const state = useSyncExternalStore(editor.subscribe, editor.getState)
  const { stored, draft, refused, error } = state
  const form = useMemo(
    () => stored && draft && { stored, draft, refused, set: editor.set },
    [stored, draft, refused, editor],
  )
  const [active, setActive] = useState<TabId>('sections')

  // Coming back to the window is when a hand edit of the file may have been made.
  useEffect(() => {
    editor.load()
    addEventListener('focus', editor.load)
    return () => removeEventListener('focus', editor.load)
  }, [editor])

  const page = useRef<HTMLDivElement>(null)
  const [refusedSaves, setRefusedSaves] = useState(0)
  useEffect(() => {
    if (refusedSaves > 0) page.current?.querySelector<HTMLElement>('[aria-invalid="true"]')?.focus()
  }, [refusedSaves])

  const tabs = TAB_IDS.map((id) => ({
    id,
    label: say(TABS[id]),
    flagged: refused.some((problem) => tabOf(problem) === id),
  }))
  const { Tab } = TABS[active]

  async function save() {
    await editor.save()
    const [first] = editor.getState().refused
    if (!first) return
    setActive(tabOf(first) ?? active)
    setRefusedSaves((count) => count + 1)
  }

  return (
    <div className="dp-settings dp-stack" ref={page}>
      <div className="dp-line">
        <h2 className="dp-grow">{say('Guidance', '指引')}</h2>
        {draft && (
          <Switch
            label={say('Enable dsh-prompter', '启用 dsh-prompter')}
            on={draft.enabled}
            onChange={(on) => editor.set(['enabled'], on)}
          />
        )}
      </div>
      <p className="dp-intro">
        {draft?.enabled === false
          ? say('dsh-prompter is off. Nothing below has any effect.', 'dsh-prompter 已关闭，以下设置均不生效。')
          : say('Decide what the model is told, when, and in which agent.', '决定告诉模型什么、何时告诉、告诉哪个代理。')}
      </p>
      <Loaded query={{ value: form, error: form ? undefined : error, reload: editor.load }}>
        {(loaded) => (
          <FormContext.Provider value={loaded}>
            <Problems problems={loaded.stored.problems} tone={loaded.stored.broken ? 'error' : 'warning'} />
            <Tabs<TabId> tabs={tabs} active={active} onSelect={setActive}>
              <Tab />
            </Tabs>
            <SaveBar state={state} onSave={save} onDiscard={editor.discard} />
          </FormContext.Provider>
        )}
      </Loaded>
    </div>
  )
}
