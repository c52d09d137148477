import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { Button } from "@/components/Button";
import { saveFile } from "@/components/save-file";
import { Notice } from "@/components/states";
import { downloadExport, type ExportFile } from "../api/download-export";
import { SimulatedTag } from "../marks";
import { useCohort, useStudy } from "../useStudy";

const FILES: Record<ExportFile, string> = {
  "table.md": "Table 2 as Markdown",
  "table.tex": "Table 2 as LaTeX",
  "answers.csv": "Answers as CSV",
  "answers.json": "Answers as JSON",
  "codebook.csv": "Codebook",
  "payments.csv": "Payments",
};

export function Exports() {
  const [{ id }, cohort] = [useStudy(), useCohort()];
  const saving = useMutation({
    mutationFn: (file: ExportFile) => downloadExport(id, file, cohort),
    onSuccess: ({ content, name }) => saveFile(content, name),
  });
  const files = (Object.keys(FILES) as ExportFile[]).filter(
    (file) => cohort === "people" || file !== "payments.csv",
  );
  return (
    <section className="card stack">
      <div className="row">
        <h2>Downloads</h2>
        {cohort === "simulated" && <SimulatedTag />}
      </div>
      <p className="muted">
        The answers have one row for each decision. Only the payments file has the platform’s ids.
      </p>
      <div className="row">
        {files.map((file) => (
          <Button
            key={file}
            icon={Download}
            busy={saving.isPending && saving.variables === file}
            onClick={() => saving.mutate(file)}
          >
            {FILES[file]}
          </Button>
        ))}
      </div>
      {saving.error && <Notice>{saving.error.message}</Notice>}
    </section>
  );
}
