import type { Prompt } from '../../../host/web/api'
import { useSay } from '../../language'
import { AUDIENCES, sayEach } from '../../names'
import { ChoiceField } from '../fields/ChoiceField'
import { ListField } from '../fields/ListField'
import { NumberField } from '../fields/NumberField'
import { TextField } from '../fields/TextField'
import { TRIGGERS } from './describe'

const EXPLANATIONS = {
  always: { en: 'Sent once; restored if lost.', zh: '只发送一次，丢失后自动补回。' },
  everyTurn: { en: 'Sent again with your messages.', zh: '随你的消息重复发送。' },
  postCompaction: { en: 'Sent once after each compaction.', zh: '每次压缩后发送一次。' },
}

export function PromptForm({ prompt, index }: { prompt: Prompt; index: number }) {
  const say = useSay()
  const at = (key: keyof Prompt) => ['prompts', index, key]
  return (
    <>
      <TextField path={at('title')} label={say('Title', '标题')} placeholder={say('Optional', '可选')} />
      <TextField path={at('text')} label={say('Text', '内容')} rows={4} />
      <ChoiceField
        path={at('trigger')}
        label={say('When', '时机')}
        hint={say(EXPLANATIONS[prompt.trigger])}
        options={sayEach(say, TRIGGERS)}
      />
      {(prompt.trigger === 'everyTurn' || prompt.every !== 1) && (
        <NumberField
          path={at('every')}
          label={say('Interval in turns', '间隔轮数')}
          hint={say('3 means turns 1, 4, 7 and so on.', '3 表示第 1、4、7… 轮。')}
        />
      )}
      <ChoiceField path={at('audience')} label={say('Audience', '发给')} options={sayEach(say, AUDIENCES)} />
      <div className="dp-columns">
        <ListField
          path={at('keywords')}
          label={say('Keywords', '关键词')}
          hint={say('Only if your message has one of these,', '仅当你的消息含有其中之一，')}
          placeholder={say('One a line', '每行一个')}
          separators={/[\n,，、]/}
        />
        <ListField
          path={at('paths')}
          label={say('Paths', '路径')}
          hint={say('or a tool touches a path that matches.', '或工具访问了匹配的路径。')}
          placeholder="src/**/*.ts"
          separators={/\n|[,，](?![^{]*\})/}
        />
      </div>
    </>
  )
}
