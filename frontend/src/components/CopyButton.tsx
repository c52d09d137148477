import { Copy } from "lucide-react";
import { Button } from "./Button";
import { toast } from "./Toasts";

/** Show the text beside it as well: a browser may refuse, and on plain HTTP always does. */
export function CopyButton({ text, children }: { text: string; children: string }) {
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      toast("Copied.");
    } catch {
      toast("The browser would not copy it. Select it and copy it yourself.");
    }
  }
  return (
    <Button icon={Copy} onClick={() => void copy()}>
      {children}
    </Button>
  );
}
