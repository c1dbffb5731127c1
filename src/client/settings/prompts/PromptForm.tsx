import type { Key, Prompt } from '../../../host/web/api'
import { useSay } from '../../language'
import { AUDIENCES } from '../../names'
import { Choice } from '../../ui/Choice'
import { ChoiceField } from '../fields/ChoiceField'
import { Field } from '../fields/Field'
import { ListField } from '../fields/ListField'
import { More } from '../fields/More'
import { NumberField } from '../fields/NumberField'
import { TextField } from '../fields/TextField'
import { isSame } from '../keys'
import { Conditions } from './Conditions'
import { ACTIONS, BLANK, canStopCalls, triggerHintOf, TRIGGERS } from './describe'
import { Examples } from './Examples'
import { RecipeList } from './RecipeList'

/** The text, when it applies, and what happens. A field that would have no effect is left out until it has a value. */
export function PromptForm({ prompt, handle, index }: { prompt: Prompt; handle: string; index: number }) {
  const say = useSay()
  const at = (name: string) => ['prompts', index, name]
  const { trigger, action, every, unlessRan } = prompt
  return (
    <>
      <TextField at={at('text')} rows={3} />
      {isSame(prompt, BLANK) && <RecipeList handle={handle} />}
      <ChoiceField at={at('trigger')} hint={say(triggerHintOf(prompt))} options={TRIGGERS} />
      <Conditions prompt={prompt} at={at} />
      {(canStopCalls(prompt) || action) && <ActionField at={at('action')} action={action} />}
      {(trigger === 'beforeStop' || unlessRan.length > 0) && (
        <ListField at={at('unlessRan')} kind="commands" placeholder="npm run lint" />
      )}
      <Examples prompt={prompt} at={at} />
      <More keys={['title', 'id', 'audience', 'every'].map(at)}>
        <TextField at={at('title')} />
        <TextField at={at('id')} optional />
        <ChoiceField at={at('audience')} options={AUDIENCES} />
        {(trigger === 'everyTurn' || every !== 1) && <NumberField at={at('every')} />}
      </More>
    </>
  )
}

function ActionField({ at, action }: { at: Key; action: Prompt['action'] }) {
  const say = useSay()
  const chosen = action ?? 'usual'
  return (
    <Field<Prompt['action']> at={at} hint={say(ACTIONS[chosen].hint)}>
      {({ label, onChange }) => (
        <Choice<keyof typeof ACTIONS>
          label={label}
          options={ACTIONS}
          value={chosen}
          onChange={(to) => onChange(to === 'usual' ? undefined : to)}
        />
      )}
    </Field>
  )
}
