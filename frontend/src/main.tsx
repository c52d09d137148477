import "@/styles/tokens.css";
import "@/styles/base.css";
import "@/styles/controls.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { createBrowserRouter } from "react-router";
import { RouterProvider } from "react-router/dom";
import { queryClient } from "@/api/query-client";
import { followLogins } from "@/api/token";
import { routes } from "@/app/routes";
import { applyTheme } from "@/app/theme";
import { Toasts } from "@/components/Toasts";

// Before the router reads the address, so that it never holds the token.
followLogins();
applyTheme();
const router = createBrowserRouter(routes);

createRoot(document.getElementById("root")!).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <RouterProvider router={router} />
      <Toasts />
    </QueryClientProvider>
  </StrictMode>,
);
