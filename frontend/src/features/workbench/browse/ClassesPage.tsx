import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { count, percent } from "@/components/format";
import { Page } from "@/components/Page";
import { Empty, Loaded } from "@/components/states";
import { classesQuery } from "../api/list-classes";
import { to, useParam } from "../shared/addresses";
import { Choice } from "../shared/Choice";
import { SearchBox } from "../shared/SearchBox";
import { useArrowKeys } from "../shared/useArrowKeys";
import { useSearchParam } from "../shared/useSearchParam";
import { ClassPage } from "./ClassPage";

const ORDERS = ["as listed", "weakest first"] as const;

export function ClassesPage() {
  const [name] = useSearchParam("name");
  return name ? <ClassPage key={name} name={name} /> : <AllClasses />;
}

function AllClasses() {
  const version = useParam("version");
  const classes = useQuery(classesQuery(version));
  const [search, setSearch] = useSearchParam("search");
  const [asked, setOrder] = useSearchParam("order");
  const order = ORDERS.find((one) => one === asked) ?? ORDERS[0];
  useArrowKeys();

  const found = classes.data?.filter(({ name }) =>
    name.toLowerCase().includes(search.toLowerCase()),
  );
  if (order === "weakest first")
    found?.sort((one, other) => (one.accuracy ?? 2) - (other.accuracy ?? 2));
  const actions = (
    <>
      <SearchBox label="Class name" value={search} onChange={setSearch} />
      <Choice label="Order" keys="o" options={ORDERS} value={order} onChange={setOrder} />
    </>
  );
  return (
    <Page title="Classes" actions={actions}>
      <Loaded query={classes}>{() => !found?.length && <Empty title="No class matches" />}</Loaded>
      <ul className="photo-grid">
        {found?.map(({ name, url, accuracy, prototypes }) => (
          <li key={name}>
            <Link className="photo-card" to={to.class(version, name)} data-cell>
              <img src={url} alt="" loading="lazy" />
              <strong className="truncate">{name}</strong>
              <span className="muted small">
                {accuracy !== null && `${percent(accuracy, 0)} right · `}
                {count(prototypes, "prototype")}
              </span>
            </Link>
          </li>
        ))}
      </ul>
    </Page>
  );
}
