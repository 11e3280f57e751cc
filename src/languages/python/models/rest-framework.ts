// https://www.django-rest-framework.org/api-guide/
import type { ClassModel, LibraryModel } from "../../models.ts";

const API_VIEW = "rest_framework.views.APIView";
const PERMISSION: ClassModel = {
  hooks: "has_*permission get_required_*",
  decides: "has_permission has_object_permission",
};
const READS = "GET HEAD OPTIONS";
const SAVING = "self.create self.update";

export const restFramework: LibraryModel = {
  library: "Django REST framework",
  language: "python",
  functions: {
    "rest_framework.decorators.permission_classes": { guards: "0[]" },
    "rest_framework.decorators.action": {
      parameters: ["methods", "detail", "url_path"],
      marks: "action",
      serves: { kind: "route", name: "url_path", methods: "methods[]", bound: "detail" },
      guards: "permission_classes[]",
    },
    "rest_framework.decorators.api_view": { makes: API_VIEW, serves: { kind: "route", methods: "0[]" } },
    "rest_framework.generics.get_object_or_404": { returns: "0() 0.held()" },
  },
  settings: { REST_FRAMEWORK: "rest-framework" },
  classes: {
    "rest_framework.permissions.AllowAny": { admits: "*" },
    "rest_framework.permissions.IsAuthenticated": { ...PERMISSION, authenticates: "identity" },
    "rest_framework.permissions.IsAuthenticatedOrReadOnly": { ...PERMISSION, authenticates: "identity", admits: READS },
    "rest_framework.permissions.*ReadOnly": { ...PERMISSION, authenticates: "permission", admits: READS },
    "rest_framework.permissions.*": { ...PERMISSION, authenticates: "permission" },
    // It only says who the caller is. Turning a stranger away is left to the permissions.
    "rest_framework.authentication.*": { admits: "*", hooks: "authenticate* enforce_csrf get_model" },
    "rest_framework.throttling.*": { admits: "*", hooks: "allow_request get_* wait throttle_*" },
    "rest_framework.pagination.*": { hooks: "paginate_queryset get_*" },
    "rest_framework.filters.* django_filters.*Backend": { hooks: "filter_queryset get_*" },
    "rest_framework.parsers.* rest_framework.renderers.*": { hooks: "parse render get_*" },
    "rest_framework.serializers.*Field rest_framework.fields.* rest_framework.relations.*": {
      hooks: "to_* get_* run_validat* validate_empty_values bind",
    },
    "rest_framework.routers.*Router": {
      properties: { urls: { returns: "self", fires: [{ registry: "served", key: "self" }] } },
      methods: {
        register: {
          parameters: ["prefix", "viewset", "basename"],
          serves: { kind: "route", callback: "viewset", name: "prefix", alias: "basename" },
        },
      },
    },
    "rest_framework.viewsets.*": {
      extends: ["rest_framework.generics.GenericAPIView"],
      handlers: {
        list: "GET /",
        create: "POST /",
        retrieve: "GET /{pk}/",
        update: "PUT,PATCH /{pk}/",
        partial_update: "PATCH /{pk}/",
        destroy: "DELETE /{pk}/",
        action: "* /{pk?}/{name}/",
      },
    },
    "rest_framework.generics.* rest_framework.mixins.*": {
      extends: [API_VIEW],
      hooks: "list create retrieve update partial_update destroy perform_* filter_queryset *_backends",
      methods: {
        get_serializer: {
          returns: "self.serializer_class() self.get_serializer_class()()",
          calls: "self.get_serializer_* self.serializer_class",
        },
        get_serializer_class: { returns: "self.serializer_class" },
        filter_queryset: { returns: "0", calls: "self.filter_backends self.filterset_class" },
        "list retrieve": { calls: "self.get_object self.get_queryset self.filter_queryset self.get_serializer" },
        "create update partial_update": {
          calls: "self.get_object self.get_serializer self.perform_create self.perform_update",
        },
        destroy: { calls: "self.get_object self.perform_destroy" },
        "perform_create perform_update": { calls: "self.serializer_class().save self.get_serializer_class()().save" },
        perform_destroy: { calls: "self.queryset.held().delete self.get_queryset().held().delete" },
      },
    },
    [API_VIEW]: {
      extends: ["django.views.View"],
      hooks: "initial* finalize_response handle_exception check_* permission_denied *_classes",
      guards: "self.permission_classes[] self.get_permissions()[]",
      defaultGuards: "rest-framework",
    },
    "rest_framework.serializers.*Serializer": {
      validates: {
        into: "validated_data data",
        by: "validate validate_*",
        from: "Meta.model",
        takes: "Meta.fields",
        skips: "Meta.exclude Meta.read_only_fields",
      },
      // Views hand the class to the library, which both reads and writes with it.
      hooks: "to_* validate* get_* run_validation create update save",
      properties: { data: { calls: "self.to_representation self.get_* fields" } },
      methods: {
        __init__: { calls: "fields" },
        "is_valid run_validation": { calls: "self.run_validation self.to_internal_value self.validate*" },
        to_representation: { calls: "self.get_*" },
        save: { calls: SAVING, returns: "self.Meta.model()" },
        "create update": { calls: "self.Meta.model().save", returns: "self.Meta.model()" },
      },
    },
    "rest_framework.exceptions.* rest_framework.response.Response": {},
    "rest_framework.test.*TestCase": { extends: ["django.test.TestCase"] },
    "rest_framework.test.APIClient": { extends: ["django.test.Client"] },
  },
  sinks: { "*.is_valid *.check_permissions *.check_object_permissions": "assertion" },
  constraints: {
    "rest_framework.*.CharField rest_framework.*.JSONField rest_framework.*.ListField rest_framework.*.DictField":
      "free",
    "rest_framework.*.IntegerField rest_framework.*.FloatField rest_framework.*.DecimalField rest_framework.*.BooleanField rest_framework.*.UUIDField rest_framework.*.Date*Field rest_framework.*.TimeField rest_framework.*.DurationField rest_framework.*ChoiceField rest_framework.*RelatedField":
      "parsed",
    "rest_framework.*.RegexField child= read_only=True allow_empty=False": "each",
    "allow_null=True allow_blank=True": "waiver",
  },
  inputs: {
    "rest_framework.request.Request rest_framework.*(request) *.validated_data *.initial_data": "request",
    "rest_framework.*.validate*(*) rest_framework.*.to_internal_value(*) rest_framework.*(validated_data)": "request",
  },
};
