// The page half of the plugin: a settings page, a tab in each conversation, and a strip above the composer.
import type { ComponentType } from 'react'
import { CallContext, connect } from './api'
import type { PageContext, SessionProps, SlotOptions, Translate } from './host'
import { CommandEcho } from './inspector/CommandEcho'
import { Inspector } from './inspector/Inspector'
import { LanguageContext } from './language'
import { Editor } from './settings/editor'
import { SettingsPage } from './settings/SettingsPage'
import base from './styles/base.css'
import controls from './styles/controls.css'
import inspector from './styles/inspector.css'
import settings from './styles/settings.css'
import { Boundary } from './ui/Boundary'

const NAME = 'dsh-prompter'

/** The host draws the label, and `language` tells our components which of their two texts to show. */
const DICTIONARIES = {
  en: { label: 'Guidance', language: 'en' },
  zh: { label: '指引', language: 'zh' },
}

/** A missing service or a throw here would blank the host's whole page, so neither is let out. */
export function apply(ctx: PageContext) {
  const guarded = (mount: () => void) => {
    try {
      mount()
    } catch (error) {
      console.error(`${NAME}: the page could not be mounted.`, error)
    }
  }
  guarded(() => ctx.inject(['slots', 'locale', 'connection'], (scope) => guarded(() => mount(scope))))
}

function mount(ctx: PageContext) {
  const call = connect(ctx.connection.rpc)
  const editor = new Editor(call)
  ctx.effect(() => ctx.locale.register(NAME, DICTIONARIES))
  ctx.effect(addStyles)
  ctx.effect(() => warnBeforeLosing(editor))

  function fill<Props>(name: string, Content: ComponentType<Props>, options?: Partial<SlotOptions>) {
    const Entry = (props: Props & { t: Translate }) => (
      <LanguageContext.Provider value={props.t('language') === 'zh' ? 'zh' : 'en'}>
        <CallContext.Provider value={call}>
          <div className="dp-root">
            <Boundary>
              <Content {...props} />
            </Boundary>
          </div>
        </CallContext.Provider>
      </LanguageContext.Provider>
    )
    ctx.slots.inject(name, () => ctx.slots.register({ name, id: NAME, order: 50, locale: NAME, ...options }, Entry))
  }

  const label = () => ctx.locale.bind(NAME)('label')
  fill('settings.section', () => <SettingsPage editor={editor} />, { label })
  fill('conversation.view', (props: SessionProps) => <Inspector key={props.sessionId} {...props} />, { label })
  fill('conversation.input.dock', CommandEcho)
}

function addStyles() {
  const style = document.createElement('style')
  style.dataset.plugin = NAME
  style.textContent = base + controls + settings + inspector
  document.head.append(style)
  return () => style.remove()
}

function warnBeforeLosing(editor: Editor) {
  const warn = (event: Event) => {
    if (editor.getState().dirty) event.preventDefault()
  }
  addEventListener('beforeunload', warn)
  return () => removeEventListener('beforeunload', warn)
}
