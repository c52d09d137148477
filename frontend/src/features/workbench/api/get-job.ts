import { api, call, type Schemas } from "@/api/client";

type Job = Schemas["Job"];

export const WAIT_SECONDS = 20;
export const POLL_MS = 700;

export const isUnfinished = ({ state }: Job) => state === "queued" || state === "running";

export const getJob = (job: string, wait = 0) =>
  call(() => api.GET("/api/v1/jobs/{job}", { params: { path: { job }, query: { wait } } }));
