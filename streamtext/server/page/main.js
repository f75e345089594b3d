// Each panel subscribes to the messages that it shows. A job adds a panel by adding a module here.
import "./views.js";
import "./texts.js";
import "./history.js";
import "./captions.js";
import * as speech from "./speech.js";
import { speakThrough } from "./camera.js";
import { connect } from "./messages.js";

speakThrough(speech);
connect();
