import { useParams } from "react-router";

/** The address of each view. */
export const to = {
  galleries: (version: string) => `/v/${version}`,
  prototype: (version: string, prototype: string) => `/v/${version}/prototypes/${prototype}`,
  split: (version: string, prototype: string) => `/v/${version}/prototypes/${prototype}/split`,
  // A class's name may be anything that a folder's can, so it travels in the query.
  class: (version: string, name: string) =>
    `/v/${version}/classes?${new URLSearchParams({ name })}`,
  mistakes: (version: string, name?: string) => `/v/${version}/mistakes${ofClass(name)}`,
  mistake: (version: string, photo: string, name?: string) =>
    `/v/${version}/mistakes/${photo}${ofClass(name)}`,
  comparison: (after: string, before: string) => `/v/${after}/compare/${before}`,
  latest: (model: string) => `/models/${model}/latest`,
  model: (model: string) => `/models/${model}`,
  fit: (job: string) => `/models/fits/${job}`,
};

const ofClass = (name?: string) => (name ? `?${new URLSearchParams({ class: name })}` : "");

/** A parameter that the route's path guarantees. */
export const useParam = (name: string) => useParams()[name]!;
