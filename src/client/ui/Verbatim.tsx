/** Text exactly as it is written, in a box that the keyboard can scroll. */
export function Verbatim({ text }: { text: string }) {
  return (
    <pre className="dp-verbatim" tabIndex={0}>
      {text}
    </pre>
  )
}
