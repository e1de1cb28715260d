import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/layout.css";
import "./state/helper/link.ts";
import "./state/history/keeping.ts";
import "./state/pace.ts";
import "./state/settings/prices.ts";
import { render } from "solid-js/web";
import { App } from "./views/shell/app.tsx";

render(() => <App />, document.body);
