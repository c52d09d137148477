import { Page } from "@/components/Page";

export const Home = () => <Page title="Galleries" />;
