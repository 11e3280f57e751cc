// https://docs.djangoproject.com/en/stable/ref/
import type { ClassModel, Firing, FunctionModel, LibraryModel } from "../../models.ts";

const QUERY = "django.db.models.Query";
const SIGNAL = "django.dispatch.Signal";
const CLIENT = "django.test.Client";

const signals = (sender: string, ...names: string[]): Firing[] =>
  names.map((name) => ({ registry: "signal", key: `'django.db.models.signals.${name}'`, sender }));
const authSignal = (name: string): Firing => ({ registry: "signal", key: `'django.contrib.auth.signals.${name}'` });
const RELATION: FunctionModel = { parameters: ["to"], holds: "to to@class" };
const RENDERING: FunctionModel = { fires: [{ registry: "template-context" }] };
const VALIDATION = "self.clean self.clean_* fields";
const CLEANING = { into: "cleaned_data clean", by: "clean clean_*" };
const TEMPLATE = "self.template_name@template template_name@template";
/** A generic view that changes a record when its form is posted. `as_view` takes its attributes as keywords too. */
const editing = (calls: string): ClassModel => ({
  extends: ["django.views.View"],
  methods: {
    as_view: { returns: "self", calls: `self ${TEMPLATE} ${calls} ${calls.replaceAll("self.", "")}` },
    post: { calls: `self.get_* self.form_* ${calls}` },
    form_valid: { calls },
  },
});

export const django: LibraryModel = {
  library: "Django",
  language: "python",
  functions: {
    "django.urls.path django.urls.re_path django.urls.conf.*path django.conf.urls.url": {
      parameters: ["route", "view", "kwargs", "name"],
      serves: { kind: "route", callback: "view", name: "route", alias: "name" },
    },
    "django.urls.include django.*.include": {
      calls: "0@import 0@import.urlpatterns",
      returns: "0 0@import.urlpatterns",
    },
    "django.urls.register_converter": { registers: { registry: "middleware", key: "1", callback: "0" } },
    "django.contrib.auth.decorators.login_required": { authenticates: "identity", returns: "0" },
    "django.contrib.auth.decorators.permission_required django.contrib.auth.decorators.user_passes_test django.contrib.admin.views.decorators.staff_member_required":
      { authenticates: "permission", returns: "0" },
    "django.contrib.auth.decorators.login_not_required": { exempts: true, returns: "0" },
    "django.views.decorators.csrf.csrf_exempt": { exempts: "forgery", returns: "0" },
    "django.views.decorators.csrf.csrf_protect": { prevents: "forgery", returns: "0" },
    "django.contrib.admin.site.admin_view": { authenticates: "permission", returns: "0" },
    "django.utils.decorators.method_decorator": { guards: "0 0[]" },
    "django.views.decorators.* django.db.transaction.atomic": { returns: "0" },
    "django.contrib.auth.authenticate django.contrib.auth.aauthenticate": {
      fires: [{ registry: "login-backend", method: "*authenticate" }, authSignal("user_login_failed")],
    },
    "django.contrib.auth.get_user_model": { returns: "'User'@class", makes: "django.contrib.auth.models.User" },
    "django.contrib.auth.login django.contrib.auth.alogin": { fires: [authSignal("user_logged_in")] },
    "django.contrib.auth.logout django.contrib.auth.alogout": { fires: [authSignal("user_logged_out")] },
    "django.shortcuts.render": {
      ...RENDERING,
      parameters: ["request", "template_name"],
      calls: "template_name@template",
    },
    "django.template.response.TemplateResponse": {
      ...RENDERING,
      parameters: ["request", "template"],
      calls: "template@template",
    },
    "django.template.loader.render_to_string django.template.loader.*_template": {
      parameters: ["template_name"],
      calls: "template_name@template",
    },
    "django.shortcuts.*get_object_or_404": { parameters: ["klass"], returns: "klass() klass.held()" },
    "django.shortcuts.*get_list_or_404": { parameters: ["klass"], makes: QUERY, holds: "klass klass.held" },
    "django.apps.apps.get_model": { returns: "0@class 1@class" },
    "django.utils.module_loading.import_string": { calls: "0@import", returns: "0@import any" },
    "django.core.management.call_command": { calls: "0@script" },
    "django.dispatch.*receiver": {
      parameters: ["signal"],
      registers: { registry: "signal", key: "signal signal[]", callback: "decorated", sender: "sender" },
    },
  },
  objects: {
    "django.*.signals.*_save django.*.signals.*_delete django.*.signals.*_init django.*.signals.*_migrate django.*.signals.m2m_changed django.*.signals.user_log* django.*.signals.request_*":
      SIGNAL,
    "django.core.cache.cache": "django.core.cache.BaseCache",
  },
  proxies: { "django.conf.settings": "settings settings.base settings.common settings.defaults" },
  settings: {
    "MIDDLEWARE MIDDLEWARE_CLASSES": "middleware",
    TEMPLATES: "template-context",
    AUTHENTICATION_BACKENDS: "login-backend",
  },
  imports: { "*_APPS": "apps models admin" },
  classes: {
    "django.db.models.Model django.db.models.base.Model": {
      isRecord: true,
      properties: { "objects _default_manager _base_manager": { makes: QUERY, holds: "owner" } },
      methods: {
        __init__: { calls: "fields", fires: signals("self", "pre_init", "post_init") },
        "save save_base": { fires: signals("self", "pre_save", "post_save") },
        delete: { fires: signals("self", "pre_delete", "post_delete") },
        asave: { calls: "self.save" },
        adelete: { calls: "self.delete" },
        "full_clean clean_fields": { calls: `${VALIDATION} self.validate_*` },
      },
    },
    "django.contrib.*.models.*User django.contrib.*.models.Group django.contrib.*.models.PermissionsMixin django.contrib.auth.base_user.AbstractBaseUser django_softdelete.models.SoftDeleteModel":
      { extends: ["django.db.models.Model"] },
    "django.db.models.*QuerySet django.db.models.*Manager django.contrib.auth.*UserManager": {
      methods: {
        __get__: { makes: QUERY, holds: "owner" },
        as_manager: { returns: "self()" },
        from_queryset: { returns: "0" },
        "all filter exclude order_by reverse distinct annotate alias select_* prefetch_related defer only using none union intersection difference extra raw get_queryset iterator aiterator bulk_create __or__ __and__":
          { returns: "self" },
        "get aget first afirst last alast earliest latest __iter__ __getitem__": { returns: "held()" },
        "create acreate create_user create_superuser": { returns: "held()", calls: "held held().save" },
        "*get_or_create *update_or_create": {
          makes: "django.db.models.Created",
          holds: "held",
          calls: "held held().save",
        },
        "delete adelete": { fires: signals("held", "pre_delete", "post_delete") },
        "add remove set clear": { fires: [{ registry: "signal", key: "'django.db.models.signals.m2m_changed'" }] },
      },
    },
    // What a manager gives. Unlike that, it keeps its model where another class holds it: `queryset = Note.objects.all()`.
    [QUERY]: { extends: ["django.db.models.QuerySet"], methods: { __get__: { returns: "self" } } },
    // The pair of an object and whether it is new.
    "django.db.models.Created": { methods: { "__iter__ __getitem__": { returns: "held()" } } },
    "django.db.models.*ForeignKey": {
      methods: {
        __init__: { ...RELATION, relates: { name: "related_name", suffix: "_set", makes: QUERY } },
        __get__: { returns: "held()" },
      },
    },
    "django.db.models.*OneToOneField": {
      methods: { __init__: { ...RELATION, relates: { name: "related_name" } }, __get__: { returns: "held()" } },
    },
    "django.db.models.*ManyToManyField": {
      methods: {
        __init__: { ...RELATION, relates: { name: "related_name", suffix: "_set", makes: QUERY } },
        __get__: { makes: QUERY, holds: "held" },
      },
    },
    "django.db.models.*Choices django.db.migrations.Migration django.core.exceptions.* django.http.*": {},
    "django.forms.*ModelForm": {
      extends: ["django.forms.Form"],
      validates: { ...CLEANING, from: "Meta.model", takes: "Meta.fields", skips: "Meta.exclude" },
      properties: { instance: { returns: "self.Meta.model()" } },
      methods: {
        full_clean: { calls: `${VALIDATION} self.Meta.model().full_clean` },
        save: { returns: "self.Meta.model()", calls: "self.Meta.model().save" },
      },
    },
    "django.forms.*Form django.contrib.auth.forms.*Form": {
      validates: CLEANING,
      properties: { errors: { calls: "self.full_clean" } },
      methods: { is_valid: { calls: "self.full_clean" }, full_clean: { calls: VALIDATION } },
    },
    "django.forms.*Field": {
      hooks: "clean to_python validate run_validators prepare_value has_changed valid_value widget*",
    },
    "django.forms.*Input django.forms.*Widget django.forms.*Select* django.forms.*Textarea": {
      hooks: "render get_context build_attrs format_value value_* create_option optgroups use_required_attribute",
    },
    "django.db.models.*Field": {
      hooks: "from_db_value to_python get_*prep_* pre_save db_type deconstruct formfield validate contribute_to_class",
    },
    "django.core.paginator.Paginator": { hooks: "count page get_page validate_number" },
    "django.core.signing.*Signer": { methods: { "sign* unsign*": { calls: "self.signature self.timestamp" } } },
    [`${SIGNAL} django.dispatch.dispatcher.Signal django.db.models.signals.ModelSignal`]: {
      methods: {
        connect: {
          parameters: ["receiver", "sender"],
          registers: { registry: "signal", key: "self", callback: "receiver", sender: "sender" },
        },
        "send* asend*": {
          parameters: ["sender"],
          fires: [{ registry: "signal", key: "self", sender: "sender", forwards: true }],
        },
      },
    },
    "django.template.Library django.template.library.Library": {
      methods: {
        "filter tag simple_tag simple_block_tag": {
          parameters: ["name"],
          registers: { registry: "template-function", key: "name", callback: "decorated 0 1" },
        },
        inclusion_tag: { registers: { registry: "template-function", key: "name", callback: "decorated" } },
      },
    },
    "django.template.Node django.template.base.Node": { hooks: "render" },
    "django.core.cache.BaseCache": { methods: { "get aget get_or_set get_many": { returns: "any" } } },
    "django.core.management.*Command": {
      serves: "script",
      hooks: "handle* add_arguments execute create_parser run_from_argv",
    },
    "django.apps.*AppConfig": { hooks: "ready", isFound: true },
    "django.contrib.admin.*AdminSite": {
      hooks: "*",
      methods: { register: {}, admin_view: { authenticates: "permission", returns: "0" } },
    },
    "django.contrib.syndication.views.Feed": {
      handlers: { get_object: "GET" },
      hooks: "item* feed_* author_* title link description subtitle categories get_*",
    },
    "django.contrib.auth.backends.*Backend": { hooks: "authenticate get_* has_* user_can_authenticate *_user*" },
    "django.contrib.auth.admin.*Admin django.contrib.admin.*Admin django.contrib.admin.*Inline django.contrib.admin.*Filter":
      {
        hooks: "* form inlines list_filter actions",
      },
    "django.middleware.csrf.CsrfViewMiddleware": { prevents: "forgery", hooks: "process_* __call__" },
    "django.utils.deprecation.MiddlewareMixin": { hooks: "process_* __call__" },
    "django.contrib.auth.middleware.LoginRequiredMiddleware django.contrib.auth.mixins.LoginRequiredMixin": {
      authenticates: "identity",
      hooks: "handle_no_permission get_login_url",
    },
    // It only says how to turn a caller away.
    "django.contrib.auth.mixins.AccessMixin": { hooks: "get_* handle_no_permission" },
    "django.contrib.auth.mixins.*Mixin": {
      authenticates: "permission",
      guards: "self.permission_required[]",
      decides: "test_func has_permission get_permission_required",
      hooks: "test_func has_permission get_* handle_no_permission",
    },
    "django.contrib.auth.views.PasswordChange*View": { extends: ["django.views.View"], authenticates: "identity" },
    "django.views.*DeleteView": editing("self.model().delete self.queryset.held().delete"),
    "django.views.*CreateView django.views.*UpdateView": editing(
      "self.form_class().is_valid self.form_class().save self.model().full_clean self.model().save",
    ),
    "django.views.*View django.contrib.auth.views.*View django.views.generic.*Mixin": {
      handlers: {
        get: "GET",
        post: "POST",
        put: "PUT",
        patch: "PATCH",
        delete: "DELETE",
        head: "HEAD",
        options: "OPTIONS",
      },
      hooks: "dispatch setup get_* form_* render_to_response paginate_queryset http_method_not_allowed *_class",
      methods: {
        as_view: { returns: "self", calls: `self ${TEMPLATE}` },
        get_object: { returns: "self.model() self.queryset.held()", calls: "self.get_queryset" },
        get_queryset: { makes: QUERY, holds: "self.model self.queryset.held" },
        "get post": { calls: "self.get_* self.form_*" },
      },
    },
    "django.test.*TestCase": {
      properties: { "client async_client": { makes: CLIENT } },
      methods: { assertRedirects: { requests: { url: "1", method: "'GET'" } } },
    },
    "django.test.*Client": {
      methods: {
        "get post put patch delete head options": { parameters: ["path"], requests: { url: "path", method: "member" } },
        "login alogin": { fires: [{ registry: "login-backend", method: "authenticate" }] },
        generic: { parameters: ["method", "path"], requests: { url: "path", method: "method" } },
      },
    },
  },
  inputs: {
    "django.*Request @middleware(request) @template-context(request)": "request",
    "@login-backend(request) @login-backend(username) @login-backend(password)": "request",
    "django.*View.request django.*View.args django.*View.kwargs": "request",
    "django.*Form.data django.*Form.files *.cleaned_data django.contrib.admin.*(request)": "request",
    "django.forms.*Field.clean(*) django.forms.*Field.to_python(*) django.forms.*Field.validate(*)": "request",
  },
  constraints: {
    "django.*.CharField django.*.TextField django.*.JSONField django.*Form <str> <path>": "free",
    "django.*.Positive*Field": "ranged",
    "django.*.IntegerField django.*.BigIntegerField django.*.SmallIntegerField django.*.FloatField django.*.DecimalField django.*BooleanField django.*.UUIDField django.*.Date*Field django.*.TimeField django.*.DurationField django.*ChoiceField django.*Choices choices= <int> <uuid>":
      "parsed",
    "django.*.RegexField django.*.RegexValidator django.*.FileExtensionValidator validators= regex= disabled=True editable=False":
      "each",
    "django.*.Max*Validator max_length= max_value= max_digits=": "<=",
    "django.*.Min*Validator min_length= min_value=": ">=",
    "required=False blank=True null=True allow_unicode=True allow_empty_file=True": "waiver",
  },
  sinks: { "*.objects.raw django.*.RawSQL": "sql", "django.template.Template": "eval", "*.full_clean": "assertion" },
};
