import { useMemo, useState } from 'react'
import { useSay } from '../../language'
import { Group } from '../../ui/Group'
import { Loaded } from '../../ui/Loaded'
import { Paged } from '../../ui/Paged'
import { Problems } from '../../ui/Problems'
import { Select } from '../../ui/Select'
import { useQuery } from '../../useQuery'
import { useForm } from '../editor'
import { FileRow } from './FileRow'

export function FilesPreview() {
  const say = useSay()
  const { stored, draft } = useForm()
  const { workspaces } = stored
  const { instructions, roles } = draft
  const [picked, setPicked] = useState<string>()
  const workspace = picked ?? workspaces[0]?.path
  const part = useMemo(() => ({ instructions, roles }), [instructions, roles])
  const query = useQuery('previewFiles', workspace ? { workspace, draft: part } : null)

  if (!workspace) {
    return (
      <Group title={say('Preview', '预览')}>
        <p className="dp-empty">{say('Add a workspace to see what it would load.', '添加工作区后，可在此预览它会加载的文件。')}</p>
      </Group>
    )
  }
  const options = workspaces.map(({ path, title }): [string, string] => [path, title])
  return (
    <Group
      title={say('Preview', '预览')}
      hint={say('What a ticked preset would find there, with your unsaved edits.', '勾选的预设在该工作区会找到的文件（包含未保存的修改）。')}
      actions={<Select label={say('Workspace', '工作区')} options={options} value={workspace} onChange={setPicked} />}
    >
      <Loaded query={query}>
        {({ files, problems }) => (
          <>
            <Problems problems={problems} />
            {files.length === 0 && (
              <p className="dp-empty">
                {say('No files found. Put an AGENTS.md in the workspace to begin.', '未找到文件。可先在工作区中放一个 AGENTS.md。')}
              </p>
            )}
            <Paged entries={files} pageSize={20}>
              {(shown) => (
                <ul className="dp-list">
                  {shown.map((file) => (
                    <FileRow key={file.id} file={file} />
                  ))}
                </ul>
              )}
            </Paged>
          </>
        )}
      </Loaded>
    </Group>
  )
}
