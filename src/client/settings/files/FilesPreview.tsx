import type { Row } from '../../../host/web/api'
import { useKept } from '../../kept'
import { useSay } from '../../language'
import { Button } from '../../ui/Button'
import { Group } from '../../ui/Group'
import { Loaded } from '../../ui/Loaded'
import { FilesInSubfolders } from '../../ui/NestedFiles'
import { Problems } from '../../ui/Problems'
import { TextInput } from '../../ui/TextInput'
import { useQuery } from '../../useQuery'
import { useForm } from '../editor'
import { useTrialSetting } from '../pickers'
import { isOfPrompt } from '../prompts/describe'
import { TrialList } from '../TrialList'

const excludeButton = (row: Row) => <Exclude id={row.id} />

export function FilesPreview() {
  const say = useSay()
  const [path, setPath] = useKept('preview', '')
  const { setting, pickers } = useTrialSetting()
  const query = useQuery('previewFiles', { ...setting, path })
  const pathLabel = say('A path that the model reads', '模型读取的路径')
  const empty = setting.workspace
    ? say('No files found. Put an AGENTS.md in the workspace to begin.', '未找到文件。可先在工作区中放一个 AGENTS.md。')
    : say('Add a workspace to see what it would load.', '添加工作区后，可在此预览它会加载的文件。')
  return (
    <Group
      title={say('Preview', '预览')}
      hint={say('What a new conversation would get, with your unsaved edits.', '新会话会得到的文件（包含未保存的修改）。')}
      actions={pickers}
    >
      <TextInput aria-label={pathLabel} placeholder={pathLabel} value={path} onChange={setPath} />
      <Loaded query={query}>
        {({ items, problems }) => {
          const files = items.filter(({ row }) => row.origin === 'file')
          return (
            <>
              <Problems problems={problems.filter((problem) => !isOfPrompt(problem))} />
              {files.length === 0 && <p className="dp-empty">{empty}</p>}
              <TrialList items={files} controlsOf={excludeButton} />
              {setting.workspace && (
                <FilesInSubfolders setting={setting} reached={files.map(({ row }) => row)} controlsOf={excludeButton} />
              )}
            </>
          )
        }}
      </Loaded>
    </Group>
  )
}

/** Adds the file to `instructions.exclude`, or takes it out again. */
function Exclude({ id }: { id: string }) {
  const say = useSay()
  const { draft, set } = useForm()
  // An id is the file's path, and after a `#` the name of one part of it.
  const path = id.replace(/(\.\w+)#.*$/s, '$1')
  // Without `./`, a name would match in every folder.
  const glob = /^([~/]|\w:)/.test(path) ? path : `./${path}`
  const { exclude } = draft.instructions
  const isExcluded = exclude.includes(glob)
  // The row of one part must say that the others go with it.
  const exclusion = path === id ? say('Exclude', '排除') : say('Exclude the file', '排除整个文件')
  const label = isExcluded ? say('Include', '恢复') : exclusion
  const toggled = isExcluded ? exclude.filter((other) => other !== glob) : [...exclude, glob]
  const toggle = () => set(['instructions', 'exclude'], toggled)
  return (
    <Button className="dp-link" aria-label={`${label}: ${path}`} onClick={toggle}>
      {label}
    </Button>
  )
}
