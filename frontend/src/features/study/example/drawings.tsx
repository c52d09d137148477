const INK = "#2b2a33";

/** Each drawing fills a square of 100. `tint` is its main colour. */
export const drawings = {
  bird: (tint: string) => (
    <>
      <path d="M38 27q-9-13 1-16q-1 8 7 13q-2-13 8-13q-4 7 0 15z" fill={tint} />
      <path d="M2 125q4-40 14-64a30 30 0 1 1 56 6q2 30 12 58z" fill={tint} />
      <path d="M40 125q-8-44 14-54q12-4 18-4q2 30 12 58z" fill="#fff" opacity=".6" />
      <path d="M70 43l24 10l-23 10q-4-10-1-20z" fill="#f6a623" />
      <path d="M70 53h23" stroke="#b9740c" strokeWidth="1.5" />
      <circle cx="47" cy="60" r="5.5" fill="#ff8f8f" opacity=".7" />
      <circle cx="54" cy="45" r="8" fill="#fff" />
      <circle cx="56" cy="45" r="4.5" fill={INK} />
      <circle cx="57.5" cy="43.5" r="1.5" fill="#fff" />
    </>
  ),
  wheel: (tint: string) => (
    <>
      <path d="M-25 88h150v40h-150z" fill="#9b9ca6" />
      <path d="M-25 2h95q45 2 55 30v34h-150z" fill={tint} />
      <path d="M-25 15h130" stroke="#fff" strokeWidth="3" opacity=".55" />
      <path d="M14 66v-6a36 36 0 0 1 72 0v6z" fill="#5a5963" />
      <circle cx="50" cy="60" r="30" fill={INK} />
      <circle cx="50" cy="60" r="18" fill="#e6e7ec" />
      <path d="M50 45v30M37 52l26 16M37 68l26-16" stroke="#8c8d98" strokeWidth="3" />
      <circle cx="50" cy="60" r="5" fill={tint} />
    </>
  ),
  flower: (tint: string) => (
    <>
      <path d="M50 50q6 34-4 70" fill="none" stroke="#3f9a5c" strokeWidth="5" />
      <path d="M51 92q6-18 26-16q-6 18-26 16z" fill="#3f9a5c" />
      {[0, 60, 120, 180, 240, 300].map((turn) => (
        <ellipse
          key={turn}
          cx="50"
          cy="26"
          rx="10"
          ry="14"
          fill={tint}
          transform={`rotate(${turn} 50 44)`}
        />
      ))}
      <circle cx="50" cy="44" r="10" fill="#ffd54a" />
    </>
  ),
};
