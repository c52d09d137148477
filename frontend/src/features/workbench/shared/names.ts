export const prototypeName = ({ id, name }: { id: string; name: string | null }) =>
  name ?? `Prototype ${id}`;
