// A clang plugin that prints the functions, calls and class hierarchy of one translation unit, a JSON object a line.
// Its argument is a file that lists the project's source files. clang-truth.mjs builds it and joins its output.
//
// It is a plugin because libclang hides what this needs: template instantiations, destructors and generated members.
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/RecursiveASTVisitor.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Index/USRGeneration.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/JSON.h"

#include <fstream>
#include <set>

using namespace clang;
namespace json = llvm::json;

namespace {

// A use of a function. For a virtual call, `receiver` is the static type of the object.
struct Use {
  const FunctionDecl *callee;
  StringRef kind;
  const CXXRecordDecl *receiver = nullptr;
};

// Collects the functions that one function's own text uses, with the destructors that it implies.
class UseCollector {
public:
  static std::vector<Use> usesIn(const FunctionDecl *function) {
    UseCollector collector;
    if (auto *constructor = dyn_cast<CXXConstructorDecl>(function)) {
      for (auto *initializer : constructor->inits())
        collector.walk(initializer->getInit());
    }
    if (auto *destructor = dyn_cast<CXXDestructorDecl>(function))
      collector.destroyParts(destructor->getParent());
    collector.walk(function->getBody());
    return std::move(collector.uses);
  }

private:
  std::vector<Use> uses;
  // The names that are called, and so are not references.
  llvm::DenseSet<const Stmt *> callees;

  void walk(const Stmt *node) {
    if (!node || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(node))
      return;
    if (auto *argument = dyn_cast<CXXDefaultArgExpr>(node))
      return walk(argument->getExpr());
    if (auto *initializer = dyn_cast<CXXDefaultInitExpr>(node))
      return walk(initializer->getExpr());
    if (auto *list = dyn_cast<InitListExpr>(node); list && list->hasArrayFiller())
      walk(list->getArrayFiller());

    record(node);
    for (const Stmt *child : node->children())
      walk(child);
  }

  void record(const Stmt *node) {
    if (auto *call = dyn_cast<CallExpr>(node)) {
      recordCall(call);
    } else if (auto *construction = dyn_cast<CXXConstructExpr>(node)) {
      // Before C++17 the tree still has the copies that every compiler elides.
      if (!construction->isElidable())
        uses.push_back({construction->getConstructor(), "construct"});
    } else if (auto *inherited = dyn_cast<CXXInheritedCtorInitExpr>(node)) {
      uses.push_back({inherited->getConstructor(), "construct"});
    } else if (auto *name = dyn_cast<DeclRefExpr>(node); name && !callees.contains(name)) {
      if (auto *function = dyn_cast<FunctionDecl>(name->getDecl()))
        uses.push_back({function, "ref"});
    } else if (auto *temporary = dyn_cast<CXXBindTemporaryExpr>(node)) {
      destroy(temporary->getType());
    } else if (auto *deletion = dyn_cast<CXXDeleteExpr>(node)) {
      destroy(deletion->getDestroyedType(), /*dynamically=*/true);
    } else if (auto *statement = dyn_cast<DeclStmt>(node)) {
      for (auto *declaration : statement->decls())
        if (auto *variable = dyn_cast<VarDecl>(declaration))
          destroy(variable->getType());
    }
  }

  void recordCall(const CallExpr *call) {
    const FunctionDecl *callee = call->getDirectCallee();
    if (!callee)
      return;
    const Expr *name = call->getCallee()->IgnoreParenImpCasts();
    callees.insert(name);
    const CXXRecordDecl *receiver = virtualReceiver(call, name);
    // A range-based `for` calls begin() and end() on a variable that the compiler declares.
    auto *method = dyn_cast<CXXMemberCallExpr>(call);
    auto *object = method ? dyn_cast<DeclRefExpr>(method->getImplicitObjectArgument()->IgnoreImpCasts()) : nullptr;
    bool named = !isa<CXXOperatorCallExpr, UserDefinedLiteral>(call) &&
                 !isa<CXXConversionDecl, CXXDestructorDecl>(callee) && !(object && object->getDecl()->isImplicit());
    uses.push_back({callee, named ? "call" : "implicit", receiver});
  }

  static const CXXRecordDecl *virtualReceiver(const CallExpr *call, const Expr *name) {
    auto *method = dyn_cast<CXXMethodDecl>(call->getDirectCallee());
    auto *member = dyn_cast<MemberExpr>(name);
    if (!method || !method->isVirtual() || (member && member->hasQualifier()))
      return nullptr;
    QualType type = (member ? member->getBase() : call->getArg(0))->IgnoreParenBaseCasts()->getType();
    const CXXRecordDecl *record = type->isPointerType() ? type->getPointeeCXXRecordDecl() : type->getAsCXXRecordDecl();
    return record ? record : method->getParent();
  }

  void destroy(QualType type, bool dynamically = false) {
    const CXXRecordDecl *record = type.isNull() ? nullptr : type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (!record || !record->hasDefinition())
      return;
    if (const CXXDestructorDecl *destructor = record->getDestructor())
      uses.push_back({destructor, "implicit", dynamically && destructor->isVirtual() ? record : nullptr});
  }

  void destroyParts(const CXXRecordDecl *record) {
    if (record->isUnion())
      return;
    for (auto *field : record->fields())
      destroy(field->getType());
    for (auto &base : record->bases())
      destroy(base.getType());
  }
};

// What the source has for a declaration: the template of an instantiation, otherwise the declaration itself.
const FunctionDecl *patternOf(const FunctionDecl *function) {
  const FunctionDecl *pattern = function->getTemplateInstantiationPattern();
  return pattern ? pattern : function;
}

const CXXRecordDecl *patternOf(const CXXRecordDecl *record) {
  const CXXRecordDecl *pattern = record->getTemplateInstantiationPattern();
  return pattern ? pattern : record;
}

const FunctionDecl *definitionOr(const FunctionDecl *declaration) {
  const FunctionDecl *definition = declaration->getDefinition();
  return definition ? definition : declaration;
}

bool isLambda(const FunctionDecl *function) {
  auto *method = dyn_cast<CXXMethodDecl>(function);
  return method && method->getParent()->isLambda();
}

class Printer : public ASTConsumer, public RecursiveASTVisitor<Printer> {
public:
  Printer(const SourceManager &sources, llvm::StringSet<> projectFiles)
      : sources(sources), projectFiles(std::move(projectFiles)) {}

  void HandleTranslationUnit(ASTContext &context) override { TraverseAST(context); }
  bool shouldVisitTemplateInstantiations() const { return true; }

  bool VisitFunctionDecl(const FunctionDecl *function) {
    if (!function->isThisDeclarationADefinition() || !isWrittenInProject(function) || isLambda(function))
      return true;
    const FunctionDecl *pattern = definitionOr(patternOf(function));
    print({{"function", usrOf(pattern)},
           {"name", nameOf(pattern)},
           {"path", pathOf(pattern)},
           {"start", sources.getExpansionLineNumber(pattern->getInnerLocStart())},
           {"end", sources.getExpansionLineNumber(sources.getExpansionRange(pattern->getEndLoc()).getEnd())},
           {"uses", usesFrom(function)}});
    return true;
  }

  bool VisitCXXRecordDecl(const CXXRecordDecl *record) {
    if (!record->isThisDeclarationADefinition() || !record->isPolymorphic())
      return true;
    json::Array bases, methods;
    for (auto &base : record->bases())
      if (auto *baseRecord = base.getType()->getAsCXXRecordDecl())
        bases.push_back(usrOf(patternOf(baseRecord)));
    for (auto *method : record->methods())
      if (method->size_overridden_methods() > 0 && projectFiles.contains(pathOf(record)))
        methods.push_back(describeOverride(method));
    print({{"class", usrOf(patternOf(record))}, {"bases", std::move(bases)}, {"overrides", std::move(methods)}});
    return true;
  }

private:
  const SourceManager &sources;
  llvm::StringSet<> projectFiles;
  llvm::DenseMap<const FunctionDecl *, std::vector<Use>> directUses;

  json::Object describeOverride(const CXXMethodDecl *method) {
    json::Array overridden;
    std::vector<const CXXMethodDecl *> pending{method};
    while (!pending.empty()) {
      const CXXMethodDecl *next = pending.back();
      pending.pop_back();
      for (auto *older : next->overridden_methods()) {
        overridden.push_back(usrOf(patternOf(older)));
        pending.push_back(older);
      }
    }
    // A generated destructor has no place of its own, so it stands for what it calls.
    json::Array targets = isWrittenInProject(method) ? json::Array{describe({method, "virtual"})} : usesFrom(method);
    return json::Object{{"of", std::move(overridden)}, {"uses", std::move(targets)}};
  }

  // The project's functions that `function` uses, directly or through lambdas, library code and generated members.
  json::Array usesFrom(const FunctionDecl *function) {
    json::Array found;
    std::set<std::pair<const FunctionDecl *, StringRef>> entered;
    std::vector<std::pair<const FunctionDecl *, StringRef>> pending{{function, "written"}};
    while (!pending.empty()) {
      auto [current, route] = pending.back();
      pending.pop_back();
      if (!directUses.count(current))
        directUses[current] = UseCollector::usesIn(definitionOr(current));
      for (Use use : directUses[current]) {
        bool constructs = route == "factory" && use.kind == "construct";
        if (route != "written" && !constructs)
          use.kind = "implicit";
        bool isOurs = isWrittenInProject(use.callee) && !isLambda(use.callee);
        if (isOurs || use.receiver)
          found.push_back(describe(use));
        std::pair next{use.callee, routeThrough(use.callee, route)};
        if (!isOurs && entered.insert(next).second)
          pending.push_back(next);
      }
    }
    return found;
  }

  // Naming a type in make_unique or make_shared is as explicit as `new`.
  static StringRef routeThrough(const FunctionDecl *callee, StringRef route) {
    StringRef name = callee->getIdentifier() ? callee->getName() : "";
    if (route == "written" && (name == "make_unique" || name == "make_shared"))
      return "factory";
    return route == "factory" && !isa<CXXDestructorDecl>(callee) ? "factory" : "hidden";
  }

  json::Object describe(const Use &use) const {
    json::Object description{{"callee", usrOf(patternOf(use.callee))}, {"kind", use.kind}};
    if (const FunctionDecl *definition = patternOf(use.callee)->getDefinition())
      description["path"] = pathOf(definition);
    if (use.receiver)
      description["receiver"] = usrOf(patternOf(use.receiver));
    return description;
  }

  bool isWrittenInProject(const FunctionDecl *function) const {
    const FunctionDecl *pattern = definitionOr(patternOf(function));
    // Test macros declare defaulted members on the line of the test body.
    bool generated = pattern->isImplicit() || (pattern->isDefaulted() && pattern->getLocation().isMacroID());
    return !generated && !pattern->isDeleted() && projectFiles.contains(pathOf(pattern));
  }

  StringRef pathOf(const Decl *declaration) const {
    auto file = sources.getFileEntryRefForID(sources.getFileID(sources.getExpansionLoc(declaration->getLocation())));
    return file ? sources.getFileManager().getCanonicalName(*file) : "";
  }

  // Qualified, without template arguments and anonymous namespaces.
  static std::string nameOf(const FunctionDecl *function) {
    std::string name = function->getNameAsString();
    if (isa<CXXConstructorDecl, CXXDestructorDecl>(function))
      name = name.substr(0, name.find('<'));
    for (const DeclContext *scope = function->getDeclContext(); scope; scope = scope->getParent())
      if (auto *named = dyn_cast<NamedDecl>(scope); named && named->getIdentifier())
        name = named->getName().str() + "::" + name;
    return name;
  }

  // Clang's name for a declaration, which is the same in every translation unit.
  static std::string usrOf(const Decl *declaration) {
    SmallString<128> usr;
    index::generateUSRForDecl(declaration, usr);
    return usr.str().str();
  }

  static void print(std::initializer_list<json::Object::KV> fields) {
    llvm::outs() << json::Value(json::Object(fields)) << "\n";
  }
};

class Action : public PluginASTAction {
  llvm::StringSet<> projectFiles;

  bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &arguments) override {
    std::ifstream list(arguments.at(0));
    for (std::string path; std::getline(list, path);)
      projectFiles.insert(path);
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    return std::make_unique<Printer>(compiler.getSourceManager(), projectFiles);
  }

  ActionType getActionType() override { return AddAfterMainAction; }
};

FrontendPluginRegistry::Add<Action> registration("truth", "prints functions, calls and classes");

} // namespace
