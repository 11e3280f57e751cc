// The libraries that call back into C and C++ code, or bring it input. A class goes by its name without a namespace.
import type { LibraryModel } from "../models.ts";

// https://en.cppreference.com/w/c and https://pubs.opengroup.org/onlinepubs/9799919799/
const cLibrary: LibraryModel = {
  library: "the C library and POSIX",
  language: "cpp",
  functions: {
    "signal std::signal": { registers: { registry: "posix-signal", key: "0", callback: "1" } },
    "raise std::raise": { fires: [{ registry: "posix-signal", key: "0" }] },
  },
  inputs: {
    "getenv secure_getenv environ stdin std::cin getchar scanf gets getopt getopt_long optarg": "process",
    "read pread readv recv recvfrom recvmsg recvmmsg": "hardware",
  },
  sinks: {
    "system popen execl execle execlp execv execve execvp": "shell",
    "memcpy memmove memset strcpy strncpy strcat strncat sprintf vsprintf alloca copy copy_n": "copy",
  },
};

const qt: LibraryModel = {
  library: "Qt",
  language: "cpp",
  functions: {
    "QThreadPool::globalInstance": { makes: "QThreadPool" },
    "connect QObject::connect": {
      parameters: ["sender", "signal", "receiver", "slot"],
      registers: {
        registry: "signal",
        sender: "sender",
        key: "signal",
        callback: "receiver slot receiver@function slot@function",
      },
    },
  },
  classes: {
    // A signal is a method that only the build defines.
    QObject: { methods: { "*": { fires: [{ registry: "signal", sender: "self", key: "member" }] } } },
    QThread: { extends: ["QObject"], methods: { start: { calls: "self.run" } } },
    QTimer: {
      extends: ["QObject"],
      methods: { start: { fires: [{ registry: "signal", sender: "self", key: "'timeout'" }] } },
    },
    QThreadPool: { methods: { "start tryStart": { calls: "0.run" } } },
    "QWidget QFrame QLabel QMainWindow QDialog QAbstractButton QPushButton QOpenGLWidget Q*View": {
      extends: ["QObject"],
      methods: {
        "update repaint": { calls: "self.paintEvent self.paintGL" },
        "show exec open": { calls: "self.showEvent self.paintEvent" },
        hide: { calls: "self.hideEvent" },
        close: { calls: "self.closeEvent" },
        resize: { calls: "self.resizeEvent" },
      },
    },
    "Q*": { extends: ["QObject"] },
  },
};

const zephyr: LibraryModel = {
  library: "Zephyr",
  language: "cpp",
  functions: {
    "K_WORK_DEFINE K_WORK_DELAYABLE_DEFINE k_work_init k_work_init_delayable k_work_poll_init": {
      registers: { registry: "work", key: "0", callback: "1" },
    },
    "k_work_submit k_work_schedule k_work_reschedule k_work_poll_submit": { fires: [{ registry: "work", key: "0" }] },
    "k_work_*_to_queue k_work_*_for_queue": { fires: [{ registry: "work", key: "1" }] },
    "K_TIMER_DEFINE k_timer_init": { registers: { registry: "timer", key: "0", callback: "1 2" } },
    "k_timer_start k_timer_stop": { fires: [{ registry: "timer", key: "0" }] },
    K_THREAD_DEFINE: { registers: { registry: "thread", key: "0", callback: "2" } },
    k_thread_create: { registers: { registry: "thread", key: "0", callback: "3" } },
    k_thread_start: { fires: [{ registry: "thread", key: "0" }] },
  },
};

// A task or a thread needs no model: the call that makes one is given its function.
const freeRtos: LibraryModel = {
  library: "FreeRTOS",
  language: "cpp",
  functions: {
    "xTimerCreate xTimerCreateStatic": { registers: { registry: "timer", key: "result", callback: "4" } },
    "xTimerStart* xTimerReset* xTimerChangePeriod*": { fires: [{ registry: "timer", key: "0" }] },
  },
};

const cmsisRtos: LibraryModel = {
  library: "CMSIS-RTOS2",
  language: "cpp",
  functions: {
    osTimerNew: { registers: { registry: "timer", key: "result", callback: "0" } },
    osTimerStart: { fires: [{ registry: "timer", key: "0" }] },
  },
};

const TO_JSON = "'to_json'@function 'adl_serializer::to_json'@function";
const FROM_JSON = "'from_json'@function 'adl_serializer::from_json'@function";

const json: LibraryModel = {
  library: "nlohmann/json",
  language: "cpp",
  functions: { "json ordered_json basic_json": { calls: TO_JSON }, "*json::parse": { makes: "json" } },
  classes: {
    "json ordered_json basic_json": {
      methods: {
        "get get_to value operator": { calls: FROM_JSON },
        "push_back emplace emplace_back insert": { calls: TO_JSON },
        "at operator[] front back": { makes: "json" },
      },
    },
  },
};

export const CPP_MODELS: readonly LibraryModel[] = [cLibrary, qt, zephyr, freeRtos, cmsisRtos, json];
