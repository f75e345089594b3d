// Each panel subscribes to the messages that it shows. A job adds a panel by adding a module here.
import "./views.js";
import "./texts.js";
import "./history.js";
import "./captions.js";
import "./speech.js";
import "./camera.js";
import { connect } from "./messages.js";

connect();
